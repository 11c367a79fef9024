package channel

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/internal/test"
)

func TestOneTrySaysWhetherAnotherMayHelp(t *testing.T) {
	for _, c := range []struct {
		kind       string
		status     int
		body, want string
	}{
		{"slack", 200, "ok", "<nil>"},
		{"slack", 410, "channel_is_archived", "HTTP 410 channel_is_archived (final)"},
		{"slack", 429, "", "HTTP 429, retry after 7s"},
		{"slack", 503, "<html>", "HTTP 503"},
		{"slack", 302, "", "HTTP 302, a redirect, which is not followed (final)"},
		{"slack", 404, "hush", "HTTP 404 (final)"},
		{"ntfy", 403, `{"error":"see http://127.0.0.1/docs"}`, "HTTP 403 see http://127.0.0.1/docs (final)"},
		{"ntfy", 403, `{"error":"the topic hush is closed"}`, "HTTP 403 (final)"},
		{"discord", 400, `{"message":"Unknown Webhook"}`, "HTTP 400 Unknown Webhook (final)"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if c.status == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "7")
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}))
		hook := config.Load(testhome.New(t, "channels."+c.kind+".url = '"+server.URL+"/hush'")).Channels[c.kind]
		err := Try(t.Context(), hook, "", Event{Topic: "t"})
		refusal, _ := errors.AsType[Refusal](err)
		got := fmt.Sprint(err)
		if refusal.Final {
			got += " (final)"
		}
		test.Equal(t, fmt.Sprint("the outcome of ", c.status, " from ", c.kind), got, c.want)
		test.Equal(t, "whether it asks for a pause", refusal.RetryAfter == 7*time.Second, c.status == http.StatusTooManyRequests)
		server.Close()
		refusal, _ = errors.AsType[Refusal](Try(t.Context(), hook, "", Event{}))
		test.Has(t, refusal.error, "connection")
		test.Equal(t, "whether a failed connection is final", refusal.Final, false)
	}
}

func TestAnAddressReachesDiscordUnchanged(t *testing.T) {
	test.Equal(t, "the text", escapeMarkdown("see https://ci.example.com/web_app/7. a_b"), `see https://ci.example.com/web_app/7. a\_b`)
}

func TestALinkGoesWhereTheServiceHasRoomForIt(t *testing.T) {
	body := func(kind, url string) map[string]any {
		return test.Must(messageFor(kind, "https://example.com/t", Event{Status: status.Status{Value: "v", URL: url}})).body.(map[string]any)
	}
	test.Has(t, body("discord", "https://a.example")["content"], "v\n<https://a.example>")
	test.Equal(t, "the text for too long a link", body("discord", "https://a.example/"+strings.Repeat("x", 1000))["content"], `\[\] : v`)
	test.Equal(t, "ntfy's click", body("ntfy", "https://a.example")["click"], "https://a.example")
	test.Equal(t, "ntfy's click without a link", body("ntfy", "")["click"], nil)
}

func TestAPostHasTheTokenAndIsCalledSentOnlyIfSlackSaysOK(t *testing.T) {
	t.Setenv("CHAT_TOKEN", "hush")
	for name, c := range map[string]struct{ settings, answer, header, want string }{
		"Slack":             {"type = 'slack'", "ok", "", "sent to chat"},
		"something else":    {"type = 'slack'", "<html>", "", "accepted by chat, which does not confirm delivery"},
		"ntfy with a token": {"type = 'ntfy'\ntoken_env = 'CHAT_TOKEN'", "{}", "Bearer hush", "sent to chat"},
	} {
		header := make(chan string, 1)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			header <- r.Header.Get("Authorization")
			fmt.Fprint(w, c.answer)
		}))
		t.Cleanup(server.Close)
		chat := config.Load(testhome.New(t, "[channels.chat]\nurl = '"+server.URL+"/t'\n"+c.settings)).Channels["chat"]
		test.Equal(t, "the outcome for "+name, test.Must(Post(t.Context(), "chat", chat, Event{Topic: "t"})), c.want)
		test.Equal(t, "the authorization for "+name, <-header, c.header)
	}
}

func TestALogGetsALineForEachEvent(t *testing.T) {
	state := t.TempDir()
	test.Check(Try(t.Context(), config.Channel{Type: config.Log}, state, Event{Topic: "first"}))
	file := test.Must(Append(config.Channel{}, state, Event{Topic: "second"}))
	test.Has(t, string(test.Must(os.ReadFile(file))), `"topic":"first"`, "}\n{", `"topic":"second"`)
}

func TestALateMessageSaysItsAge(t *testing.T) {
	for delay, want := range map[time.Duration]string{59 * time.Second: "failed", time.Minute: "(1m ago) failed"} {
		test.Equal(t, "the body after "+delay.String(), Event{Status: status.Status{Value: "failed"}, Delay: delay}.body(), want)
	}
}
