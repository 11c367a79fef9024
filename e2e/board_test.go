//go:build unix

package e2e

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// A web is a board, as the holder of a token reaches it.
type web struct {
	box
	url, token string
}

func (b box) board(args ...string) (web, *exec.Cmd) {
	cmd, lines := b.serve(1, "topicline", append([]string{"board", "--no-open", "--listen", "127.0.0.1:0"}, args...)...)
	url, token, _ := strings.Cut(lines[0], "?token=")
	return web{b, url, token}, cmd
}

// request takes headers as names and values in turn.
func (w web) request(method, path, body string, headers ...string) *http.Response {
	r := must(http.NewRequestWithContext(w.Context(), method, w.url+path, strings.NewReader(body)))
	if w.token != "" {
		r.Header.Set("Authorization", "Bearer "+w.token)
	}
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	r.Host = r.Header.Get("Host")
	return must(http.DefaultClient.Do(r))
}

// do returns the status and the body.
func (w web) do(method, path, body string, headers ...string) string {
	response := w.request(method, path, body, headers...)
	defer response.Body.Close()
	return fmt.Sprint(response.StatusCode, " ", strings.TrimSpace(string(must(io.ReadAll(response.Body)))))
}

func TestTopicsOverHTTP(t *testing.T) {
	w, _ := newBox(t).board()
	w.equal(w.do("GET", "topics", ""), "200 []")
	w.equal(w.do("PUT", "topics/ci%2Fshop?level=error", "41/50 & more\n"), `200 {"result":"ci/shop: 41/50 & more"}`)
	w.do("PUT", "topics/deploy", `{"value":"v2","scope":"project","ttl":"1h"}`, "Content-Type", "application/json")
	w.equal(w.plain(), "v2 | 41/50 & more")
	w.matches(w.do("GET", "topics", ""), `^200 \[\{"topic":"deploy","value":"v2".*"ttl":"1h".*"level":"error"`)
	w.contains(w.ok("log"), "board")
	for _, c := range []struct{ method, path, body, want string }{
		{"PUT", "topics/ci", `{"value":"x","levle":"ok"}`, `400 {"error":"unknown argument \"levle\"`},
		{"PUT", "topics/ci?level=loud", "x", `400 {"error":"level is \"loud\"`},
		{"PUT", "topics/ci?channel=nowhere", "x", `400 {"error":"channel \"nowhere\" is not configured`},
		{"PUT", "topics/ci", strings.Repeat("x", 5000), `400 {"error":"value is 5000 bytes`},
		{"PUT", "topics/ci", strings.Repeat("x", 50000), `413 {"error":"the body is larger`},
		{"POST", "topics/ci", "x", `405 {"error":`},
		{"GET", "other", "", `404 {"error":`},
	} {
		w.contains(w.do(c.method, c.path, c.body), c.want)
	}
	w.equal(w.do("DELETE", "topics/deploy", ""), `200 {"result":"deploy: cleared"}`)
	w.equal(w.plain(), "41/50 & more")
}

func TestWhoGetsIntoTheBoard(t *testing.T) {
	w, _ := newBox(t).board()
	stranger := web{w.box, w.url, ""}
	for _, path := range []string{"", "topics", "events", "board.js", "?token=wrong", "topics?token=" + w.token} {
		w.contains(stranger.do("GET", path, ""), `401 {"error":`)
	}
	w.contains(stranger.do("GET", "?token=old", "", "Accept", "text/html"), "401 <!doctype html>", "topicline board")
	page := stranger.request("GET", "?token="+w.token, "")
	defer page.Body.Close()
	w.contains(page.Header.Get("Set-Cookie"), "HttpOnly", "SameSite=Lax")
	w.contains(page.Header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")
	cookie, _, _ := strings.Cut(page.Header.Get("Set-Cookie"), ";")
	for _, method := range []string{"GET topics", "PUT topics/x"} {
		method, path, _ := strings.Cut(method, " ")
		for _, foreign := range [][]string{
			{"Origin", "http://127.0.0.1:1"}, {"Origin", "null"}, {"Sec-Fetch-Site", "same-site"}, {"Host", "rebound.example"},
		} {
			w.contains(stranger.do(method, path, "x", "Cookie", cookie, foreign[0], foreign[1]), "403 ")
		}
		w.equal(w.plain(), "")
		w.contains(stranger.do(method, path, "x", "Cookie", cookie, "Origin", strings.TrimSuffix(w.url, "/")), "200 ")
	}
	w.contains(w.fails("board", "--listen", "0.0.0.0:0", "--no-open"), "--tls-cert and --tls-key, or --behind-tls-proxy")
}

func TestTheHubsBoard(t *testing.T) {
	h := newHub(t)
	alice := h.member("alice")
	ci, wall := web{h.box, h.web, h.succeeded(h.admin("token", "ci"))}, web{h.box, h.web, h.succeeded(h.admin("token", "wall", "--read-only"))}
	ci.contains(ci.do("PUT", "topics/deploy", "v2"), "200 ")
	alice.becomes(alice.plain, "ci: v2")
	wall.contains(wall.do("GET", "topics", ""), `"value":"v2"`, `"from":"ci"`)
	wall.equal(wall.do("DELETE", "topics/deploy", ""), `403 {"error":"this token is read-only"}`)
	ci.contains(
		ci.do("PUT", "topics/x?channel=log", "x")+ci.do("PUT", "topics/x?scope=project", "x"),
		"leave channel out",
		`400 {"error":"scope is project`,
	)
	memberSecret := regexp.MustCompile(`:(\w+)@`).FindStringSubmatch(alice.read("tl/shared/team/invitation"))[1]
	h.contains(web{h.box, h.web, memberSecret}.do("GET", "topics", ""), "401 ")

	stream := wall.request("GET", "events", "")
	defer stream.Body.Close()
	alice.ok("publish", "note", "from the laptop", "--channel", "team")
	for lines := bufio.NewScanner(stream.Body); !strings.Contains(lines.Text(), "from the laptop"); {
		h.equal(lines.Scan(), true)
	}
	h.succeeded(h.admin("revoke", "wall"))
	ci.do("PUT", "topics/deploy", "after the revocation")
	wall.lacks(string(must(io.ReadAll(stream.Body))), "after the revocation")
	wall.contains(wall.do("GET", "topics", ""), "401 ")
	ci.contains(ci.do("DELETE", "topics/deploy", ""), "200 ")
	alice.becomes(alice.plain, "from the laptop")
}

// The manual's recipe runs against a hub with a certificate, and against one behind a proxy that does TLS.
func TestTheRecipeForCIOverTLS(t *testing.T) {
	for _, proxied := range []bool{false, true} {
		h := newHub(t) // Its certificate is good for 127.0.0.1.
		alice, token := h.member("alice"), h.succeeded(h.admin("token", "ci"))
		kill(h.process)
		flags := map[bool][]string{
			false: {"--tls-cert", h.path("hub/cert.pem"), "--tls-key", h.path("hub/key.pem")},
			true:  {"--behind-tls-proxy"},
		}
		h.start(flags[proxied]...)
		if proxied {
			proxy := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(must(url.Parse(h.web))))
			proxy.TLS = &tls.Config{Certificates: []tls.Certificate{must(tls.LoadX509KeyPair(h.path("hub/cert.pem"), h.path("hub/key.pem")))}}
			proxy.StartTLS()
			t.Cleanup(proxy.Close)
			h.web = proxy.URL + "/"
		}
		h.script("curl", "exec "+h.optional("curl")+` "$@"`)
		ci := h.with("CURL_CA_BUNDLE="+h.path("hub/cert.pem"), "TOPICLINE_TOKEN="+token)
		recipe := regexp.MustCompile("(?s)```sh\n(status.*?)```").FindSubmatch(must(os.ReadFile("../docs/board.md")))[1]
		for status, want := range []string{"ci: shop ✓", "ci: shop ✗"} {
			h.script("make", fmt.Sprint("exit ", status))
			h.equal(ci.exec(nil, "/bin/sh", "-c", strings.ReplaceAll(string(recipe), "https://hub.example.com/", h.web)).code, status)
			alice.becomes(alice.plain, want)
		}
		h.contains(ci.exec(nil, h.path("bin/curl"), "-si", h.web+"?token="+token).stdout, "200", "Secure")
	}
}

func TestAHubsUndoRestoresAndLendsNobodyAName(t *testing.T) {
	h := newHub(t)
	alice := h.member("alice")
	wall, other := web{h.box, h.web, h.succeeded(h.admin("token", "wall"))}, web{h.box, h.web, h.succeeded(h.admin("token", "other"))}
	alice.ok("publish", "note", "her own")
	alice.ok("publish", "job", "running", "--expect", "1ms", "--channel", "team")
	card := func() string { return wall.firstEvent().Get("set.0.[from,overdue,value]").Raw }
	h.becomes(card, `["alice",true,"running"]`)
	undo := "undo/" + gjson.Get(strings.TrimPrefix(wall.do("POST", "clear/"+wall.firstEvent().Get("set.0.key").Str, ""), "200 "), "undo").Str
	alice.becomes(alice.plain, "her own")
	h.contains(other.do("POST", undo, ""), "404 ")
	h.equal(wall.do("POST", undo, "")+" "+wall.do("POST", undo, "")[:3], `200 {"overtaken":false} 404`)
	h.becomes(card, `["alice",true,"running"]`)
	alice.comesToHave(alice.plain, "running (overdue)")
	alice.lacks(alice.plain(), "wall")

	wall.do("POST", "notes", "merge ❌ not before Friday ✅")
	alice.comesToHave(alice.plain, "wall: merge ❌ not before Friday ✅")
	alice.contains(alice.plain(), "her own")
}
