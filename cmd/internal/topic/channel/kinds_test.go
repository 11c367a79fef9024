package channel

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func post(t *testing.T, kind, url, value string) (string, map[string]any) {
	m, err := messageFor(kind, url, Event{Topic: "ci", Status: status.Status{Value: value, Level: core.Warn}})
	if err != nil {
		t.Fatal(err)
	}
	return m.url, m.body.(map[string]any)
}

func TestDiscordGetsPlainText(t *testing.T) {
	url, body := post(t, config.Discord, "https://chat.invalid/hook?thread_id=1", "@everyone <@1> **a** [b](c)\n# d\n- e\n1. f\\ v1.2-3")
	want := `\[warn\] ci: \@everyone \<\@1\> \*\*a\*\* \[b\]\(c\)` + "\n\\# d\n\\- e\n1\\. f\\\\ v1.2-3"
	if body["content"] != want || url != "https://chat.invalid/hook?thread_id=1&wait=true" ||
		fmt.Sprint(body["allowed_mentions"]) != "map[parse:[]]" {
		t.Errorf("%s\n%v", url, body)
	}
	_, body = post(t, config.Discord, "https://chat.invalid/hook", strings.Repeat("*😀", 800))
	if content := body["content"].(string); len(utf16.Encode([]rune(content))) > 2000 || !strings.HasSuffix(content, "…") ||
		strings.HasSuffix(content, `\…`) {
		t.Errorf("a long value became %s", content)
	}
}

func TestNtfyIsPostedToItsRoot(t *testing.T) {
	url, body := post(t, config.Ntfy, "https://push.invalid/under/alerts/?auth=x", "slow")
	got := fmt.Sprint(url, " ", body)
	if got != "https://push.invalid/under/?auth=x map[message:slow priority:4 title:[warn] ci topic:alerts]" {
		t.Error(got)
	}
	if _, err := messageFor(config.Ntfy, "https://push.invalid/", Event{}); err == nil {
		t.Error("a URL with no topic was taken")
	}
}

func TestAChatIsToldOnceWhatAWindowNeeds(t *testing.T) {
	const waited = "api-30 has waited 2s: question"
	for want, e := range map[string]Event{
		"api has a question":                  {Status: status.Status{Value: waited}},
		"api has a question (5m ago)":         {Status: status.Status{Value: waited}, Delay: 5 * time.Minute},
		"api has a question: Which database?": {Status: status.Status{Value: waited + "\nWhich database?"}},
	} {
		e.Heading = "api has a question"
		test.Equal(t, "Slack's text", test.Must(messageFor(config.Slack, "", e)).body.(map[string]any)["text"], any(want))
		test.Equal(t, "a webhook's event", test.Must(messageFor(config.Webhook, "", e)).body, any(e))
	}
}
