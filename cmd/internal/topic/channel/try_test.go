package channel

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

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
		{"slack", 200, "ok", "<nil> false 0s"},
		{"slack", 410, "channel_is_archived", "HTTP 410 channel_is_archived true 0s"},
		{"slack", 429, "", "HTTP 429, retry after 7s false 7s"},
		{"slack", 503, "<html>", "HTTP 503 false 0s"},
		{"slack", 302, "", "HTTP 302, a redirect, which is not followed true 0s"},
		{"slack", 404, "hush", "HTTP 404 true 0s"},
		{"ntfy", 403, `{"error":"see http://127.0.0.1/docs"}`, "HTTP 403 see http://127.0.0.1/docs true 0s"},
		{"ntfy", 403, `{"error":"the topic hush is closed"}`, "HTTP 403 true 0s"},
		{"discord", 400, `{"message":"Unknown Webhook"}`, "HTTP 400 Unknown Webhook true 0s"},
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
		test.Prints(t, c.want, err, refusal.Final, refusal.RetryAfter)
		server.Close()
		refusal, _ = errors.AsType[Refusal](Try(t.Context(), hook, "", Event{}))
		test.Prints(t, "false", refusal.Final || refusal.error == nil)
	}
}

func TestAnAddressReachesDiscordUnchanged(t *testing.T) {
	test.Prints(t, `see https://ci.example.com/web_app/7. a\_b`, escapeMarkdown("see https://ci.example.com/web_app/7. a_b"))
}

func TestALinkGoesWhereTheServiceHasRoomForIt(t *testing.T) {
	body := func(kind, url string) map[string]any {
		return test.Must(messageFor(kind, "https://example.com/t", Event{Status: status.Status{Value: "v", URL: url}})).body.(map[string]any)
	}
	test.Has(t, body("discord", "https://a.example")["content"], "v\n<https://a.example>")
	test.Prints(t, `\[\] : v`, body("discord", "https://a.example/"+strings.Repeat("x", 1000))["content"])
	test.Prints(t, "https://a.example <nil>", body("ntfy", "https://a.example")["click"], body("ntfy", "")["click"])
}
