//go:build unix

package e2e

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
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
	page := stranger.request("GET", "?token="+w.token, "")
	defer page.Body.Close()
	w.contains(page.Header.Get("Set-Cookie"), "HttpOnly", "SameSite=Lax")
	w.contains(page.Header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")
	cookie, _, _ := strings.Cut(page.Header.Get("Set-Cookie"), ";")
	for _, method := range []string{"GET topics", "PUT topics/x"} {
		method, path, _ := strings.Cut(method, " ")
		for _, foreign := range [][]string{{"Origin", "http://127.0.0.1:1"}, {"Origin", "null"}, {"Sec-Fetch-Site", "same-site"}, {"Host", "rebound.example"}} {
			w.contains(stranger.do(method, path, "x", "Cookie", cookie, foreign[0], foreign[1]), "403 ")
		}
		w.equal(w.plain(), "")
		w.contains(stranger.do(method, path, "x", "Cookie", cookie, "Origin", strings.TrimSuffix(w.url, "/")), "200 ")
	}
	w.contains(w.fails("board", "--listen", "0.0.0.0:0", "--no-open"), "--tls-cert and --tls-key, or --behind-tls-proxy")
}

func TestTheBoardOverTLS(t *testing.T) {
	h := newHub(t) // Its certificate is good for 127.0.0.1.
	w, _ := h.board("--tls-cert", h.path("hub/cert.pem"), "--tls-key", h.path("hub/key.pem"))
	authorities := x509.NewCertPool()
	authorities.AppendCertsFromPEM([]byte(h.read("hub/cert.pem")))
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: authorities}}}
	page, err := client.Get(w.url + "?token=" + w.token)
	check(err)
	defer page.Body.Close()
	w.contains(w.url+page.Header.Get("Set-Cookie"), "https://", "Secure")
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
