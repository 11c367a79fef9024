//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const secretPath = "/hook?sig=SECRET"

// A hook is a webhook on loopback that gives its answers in turn, and then the last for ever.
type hook struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []string
	times    []time.Time
}

func (b box) hook(kind string, answers ...http.HandlerFunc) *hook {
	h := new(hook)
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mutex.Lock()
		answer := answers[min(len(h.requests), len(answers)-1)]
		body, _ := io.ReadAll(r.Body) // the sender may have been killed
		h.requests = append(h.requests, fmt.Sprintf("%s %s %s %s", r.Method, r.URL, r.Header.Get("Content-Type"), body))
		h.times = append(h.times, time.Now())
		h.mutex.Unlock()
		answer(w, r)
	}))
	b.Cleanup(func() {
		_ = os.RemoveAll(b.path("tl")) // This ends the watcher, which would go on trying for a day.
		h.CloseClientConnections()
		h.Close()
	})
	b.write("tl/config.toml", fmt.Sprintf("[channels.chat]\ntype = %q\nurl = %q\nforward = ['error']", kind, h.URL+secretPath))
	return h
}

func (h *hook) received() ([]string, []time.Time) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.requests, h.times
}

func (h *hook) count() int {
	requests, _ := h.received()
	return len(requests)
}

func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(header) > 0 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func hangUp(http.ResponseWriter, *http.Request)   { panic(http.ErrAbortHandler) }
func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// A sender publishes a value to the channel chat. It returns all that it
// printed or logged, with FAILED in front if its result was an error.
type sender func(b box, value string) string

var senders = map[string]sender{
	"CLI": func(b box, value string) string {
		r := b.try("publish", "ci", value, "--level", "warn", "--channel", "Chat")
		return strings.Repeat("FAILED ", r.code) + r.stdout + r.stderr
	},
	"tool": func(b box, value string) string {
		a := b.connect()
		text, isError := a.call("publish_status", fmt.Sprintf(`{"topic":"ci","value":%q,"level":"warn","channel":"Chat"}`, value))
		check(a.Close())
		if isError {
			text = "FAILED " + text
		}
		return text + a.log.String()
	},
}

func throughBoth(t *testing.T, test func(b box, send func(value string) string)) {
	for name, sender := range senders {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			test(b, func(value string) string {
				out := sender(b, value)
				b.lacks(out, "SECRET", "127.0.0.1")
				b.equal(b.plain(), "")
				return out
			})
		})
	}
}

func TestWebhookRequests(t *testing.T) {
	const value = "<!channel> *all* & [a](b)\nis longer than its size"
	throughBoth(t, func(b box, send func(string) string) {
		slack := b.hook("slack", reply(200, "ok"))
		b.equal(send(value), "ci: sent to chat")
		b.contains(send(""), "nothing was sent")
		requests, _ := slack.received()
		b.equal(strings.Join(requests, ""), "POST "+secretPath+` application/json `+
			`{"mrkdwn":false,"text":"[warn] ci: &lt;!channel&gt; *all* &amp; [a](b)\nis longer than its size"}`)

		teams := b.hook("teams", reply(202, ""))
		b.equal(send(value), "ci: accepted by chat, which does not confirm delivery")
		requests, _ = teams.received()
		b.equal(strings.Join(requests, ""), "POST "+secretPath+` application/json `+
			`{"attachments":[{"content":{"body":[{"inlines":[{"text":"[warn] ci: ","type":"TextRun","weight":"Bolder"},`+
			`{"text":"<!channel> *all* & [a](b)\nis longer than its size","type":"TextRun"}],"type":"RichTextBlock"}],`+
			`"type":"AdaptiveCard","version":"1.2"},"contentType":"application/vnd.microsoft.card.adaptive"}],"type":"message"}`)
	})
}

func TestWebhookRetryRules(t *testing.T) {
	tomorrow := time.Now().Add(24 * time.Hour).UTC().Format(http.TimeFormat)
	for name, c := range map[string]struct {
		answers  []http.HandlerFunc
		requests int
		want     string
	}{
		"5xx":              {[]http.HandlerFunc{reply(503, ""), reply(200, "ok")}, 2, "sent to chat"},
		"429":              {[]http.HandlerFunc{reply(429, ""), reply(200, "ok")}, 2, "sent to chat"},
		"lost connection":  {[]http.HandlerFunc{hangUp, reply(200, "ok")}, 2, "sent to chat"},
		"other 2xx":        {[]http.HandlerFunc{reply(202, "")}, 1, "^ci: accepted"},
		"400":              {[]http.HandlerFunc{reply(400, "Cannot POST "+secretPath)}, 1, "^FAILED .*HTTP 400\\s*$"},
		"410":              {[]http.HandlerFunc{reply(410, "channel_is_archived")}, 1, "^FAILED .*HTTP 410 channel_is_archived"},
		"redirect":         {[]http.HandlerFunc{reply(307, "", "Location", secretPath)}, 1, "^FAILED .*not followed"},
		"long Retry-After": {[]http.HandlerFunc{reply(429, "", "Retry-After", "60")}, 1, "^FAILED .*retry after 1m0s; gave up"},
		"Retry-After date": {[]http.HandlerFunc{reply(503, "", "Retry-After", tomorrow)}, 1, "^FAILED .*retry after 2.h.*gave up"},
	} {
		t.Run(name, func(t *testing.T) {
			throughBoth(t, func(b box, send func(string) string) {
				h := b.hook("slack", c.answers...)
				b.matches(send("v"), c.want)
				b.equal(h.count(), c.requests)
			})
		})
	}
}

func TestWebhookWaitsForRetryAfter(t *testing.T) {
	throughBoth(t, func(b box, send func(string) string) {
		h := b.hook("slack", reply(429, "", "Retry-After", "3"), reply(200, "ok"))
		out := send("v")
		b.contains(out, "sent to chat")
		b.equal(strings.Contains(out, "still trying"), strings.HasSuffix(b.Name(), "tool"))
		if _, times := h.received(); times[1].Sub(times[0]) < 3*time.Second {
			b.Errorf("tried again after %v", times[1].Sub(times[0]))
		}
	})
}

func TestForwardNeverHoldsUpOrFailsAPublish(t *testing.T) {
	b := newBox(t)
	release := make(chan struct{})
	h := b.hook("slack", func(w http.ResponseWriter, r *http.Request) { <-release; reply(403, "no_access")(w, r) })
	a := b.connect()
	b.equal(a.publish(`{"topic":"ci","value":"broken","level":"error"}`), "ci: broken (forwarding to chat)")
	b.equal(a.publish(`{"topic":"ci","value":"broken","level":"error"}`), "ci: broken")
	b.equal(b.plain(), "broken")
	check(a.Close()) // The server ends although the webhook has not answered.
	close(release)
	b.comesToHave(func() string { return b.try("doctor").stdout }, "1 unsent for chat: HTTP 403 no_access")

	r := b.try("run", "ci", "--", "sh", "-c", "exit 3")
	b.equal(r.code, 3)
	b.contains(r.stderr, "warning", "HTTP 403")
	requests, _ := h.received()
	b.contains(strings.Join(requests, ""), "ci: broken", "ci exit 3")
}

func TestAForwardLeavesAtOnceFromALoneCommand(t *testing.T) {
	b := newBox(t)
	h := b.hook("slack", reply(200, "ok"))
	b.equal(b.ok("publish", "ci", "broken", "--level", "error"), "ci: broken (forwarding to chat)")
	b.equal(h.count(), 1)
	b.equal(b.processes(), "")
}

func TestAForwardOutlastsAnOutageAndItsCommand(t *testing.T) {
	b := newBox(t)
	var isUp atomic.Bool
	var taken atomic.Int32
	h := b.hook("slack", reply(503, "", "Retry-After", "11"), func(w http.ResponseWriter, r *http.Request) {
		if isUp.Load() {
			taken.Add(1)
			reply(200, "ok")(w, r)
		} else {
			reply(503, "")(w, r)
		}
	})
	b.write("tl/config.toml", "[channels.slack]\nurl_env = 'HOOK'\nforward = ['error']")
	// This one starts a watcher that lacks the address.
	b.contains(b.try("publish", "ci", "broken", "--level", "error").stderr, "left for another process")
	b.contains(b.with("HOOK="+h.URL).try("publish", "ci", "worse", "--level", "error").stderr, "will be tried again; 2 unsent: HTTP 503")
	isUp.Store(true)
	b.becomes(func() string { return fmt.Sprint(taken.Load()) }, "2")
	requests, _ := h.received()
	b.matches(strings.Join(requests[1:], ""), "ci: broken.*ci: worse")
}

func TestURLComesOnlyFromTheConfigAndIsNeverShown(t *testing.T) {
	b := newBox(t)
	h := b.hook("slack", reply(200, "ok"))
	url := h.URL + secretPath
	b.lacks(b.connect().publish(`{"topic":"t","value":"v","channel":"`+url+`"}`), "secret", "SECRET")
	b.write("project/printed.toml", b.ok("config"))
	b.contains(b.fails("publish", "t", "v", "--channel", "chat", "--config", "printed.toml"), "neither url nor url_env")

	for _, line := range []string{
		b.read("tl/config.toml"), "url = " + url, `url = "` + url, `url = "` + url + `\q"`, "url_env = '" + url + "'",
		"type = '" + url + "'", "forward = ['" + url + "']", "url = 'ftp" + url + "'", "url = 'http://[" + secretPath + "'",
	} {
		b.write("tl/config.toml", "[channels.slack]\n"+line)
		for _, command := range [][]string{{"config"}, {"doctor"}, {"statusline"}, {"publish", "t", "v", "--channel", "slack"}} {
			r := b.try(command...)
			b.lacks(r.stdout+r.stderr, "SECRET")
		}
	}
	b.equal(h.count(), 0)

	b.write("tl/config.toml", "[channels.slack]\nurl_env = 'HOOK'\nforward = ['ok']")
	b.contains(b.fails("publish", "t", "v", "--channel", "slack"), "HOOK is not set")
	b.contains(b.connect().publish(`{"topic":"t","value":"v","level":"ok"}`), "warning", "HOOK is not set")
	b.equal(b.with("HOOK="+url).ok("publish", "t", "v", "--channel", "slack"), "t: sent to slack")
}
