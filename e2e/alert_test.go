//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestEachAlertGoesOutOnceHoweverManyWindowsAreOpen(t *testing.T) {
	b := newBox(t)
	b.script("claude", `echo '[{"pid":1,"name":"shop-57","cwd":"/work/shop","status":"waiting","waitingFor":"permission prompt"}]'`)
	var mutex sync.Mutex
	var events []string
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var e struct{ Topic, Value, Level, Alert string }
		check(json.NewDecoder(r.Body).Decode(&e))
		mutex.Lock()
		defer mutex.Unlock()
		events = append(events, strings.Join([]string{e.Alert, e.Level, e.Topic, strings.Fields(e.Value)[0]}, " "))
	}))
	t.Cleanup(hook.Close)
	heard := func() string {
		mutex.Lock()
		defer mutex.Unlock()
		return strings.Join(events, "|")
	}
	b.write("tl/config.toml", "[fleet]\nalert_after = '1s'\n[channels.webhook]\nforward = ['error', 'waiting']\nurl_env = 'HOOK'\n")
	b.board() // It lacks the variable, and must leave the alerts to those who have it.
	for range 3 {
		server := b.with("HOOK=" + hook.URL).command("topicline-mcp")
		must(server.StdinPipe())
		b.startServer(server)
	}
	want := "waiting warn fleet shop-57"
	b.becomes(heard, want)
	for _, value := range []string{"first", "second"} {
		b.ok("publish", "job", value, "--expect", "1s")
		want += "|overdue error job " + value
		b.becomes(heard, want)
	}
	// The watchers have looked again by the time that another topic goes overdue.
	b.ok("publish", "other", "third", "--expect", "2s")
	b.becomes(heard, want+"|overdue error other third")
}

func TestAnAlertOutlastsAnOutageAndItsWatcher(t *testing.T) {
	b := newBox(t)
	var isUp atomic.Bool
	h := b.hook("slack", func(w http.ResponseWriter, r *http.Request) {
		if isUp.Load() {
			reply(200, "ok")(w, r)
		} else {
			reply(503, "")(w, r)
		}
	})
	first := b.connect()
	b.ok("publish", "job", "running", "--expect", "1ms")
	b.comesToHave(func() string { return b.try("doctor").stdout }, "1 unsent for chat: HTTP 503")
	check(first.Close())
	tries := h.count()
	isUp.Store(true)
	b.connect()
	b.becomes(func() string { return fmt.Sprint(strings.Contains(b.try("doctor").stdout, "unsent"), h.count()-tries) }, "false 1")
}

func TestNtfysOwnServer(t *testing.T) {
	b := newBox(t)
	program, free := b.optional("ntfy"), must(net.Listen("tcp", "127.0.0.1:0"))
	free.Close()
	const token = "tk_abcdefghijklmnopqrstuvwxyz012"
	hash := b.exec(strings.NewReader("pass\npass\n"), program, "user", "hash").stdout
	server := b.with("NTFY_AUTH_USERS=me:"+strings.TrimSpace(hash)+":admin", "NTFY_AUTH_TOKENS=me:"+token).
		command(program, "serve", "--listen-http", free.Addr().String(), "--auth-file", b.path("auth.db"), "--auth-default-access", "deny-all")
	b.startServer(server)
	w := web{b, "http://" + free.Addr().String() + "/", token}
	b.write("tl/config.toml", "[channels.ntfy]\ntoken_env = 'TOKEN'\nurl = '"+w.url+"hush-hush'\n")
	b.becomes(func() string {
		return b.with("TOKEN="+token).
			try("publish", "ci", "*failed*\nagain", "--level", "error", "--url", "https://example.com/1", "--channel", "ntfy").
			stdout
	}, "ci: sent to ntfy")
	b.with("TOKEN="+token).
		ok("publish", "long", strings.Repeat(`"`, 4096), "--channel", "ntfy", "--url", "https://example.com/"+strings.Repeat("a", 2000))
	received := w.do("GET", "hush-hush/json?poll=1", "")
	b.contains(received, `"title":"[error] ci"`, `"message":"*failed*\nagain"`, `"priority":5`, `"click":"https://example.com/1"`, `\"…"`)
	b.lacks(received, "attachment")
	refusal := b.with("TOKEN=tk_wrong").fails("publish", "ci", "x", "--channel", "ntfy")
	b.contains(refusal, "HTTP 401 unauthorized")
	b.lacks(refusal, "hush", "tk_wrong")
}
