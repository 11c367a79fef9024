//go:build unix

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// statusFields has a value for each field of status.Status, by its name in JSON.
var statusFields = map[string]string{"value": "travels", "level": "warn", "url": "https://example.com/run", "until": "2999-01-02T03:04:05Z"}

// A field that is added to status.Status fails this test until it goes in by every way, and comes out by every way.
func TestEveryFieldTravelsEveryRoute(t *testing.T) {
	h := newHub(t)
	b, mate := h.member("alice"), h.member("bob")
	var declared []string
	for _, tag := range regexp.MustCompile("`json:\"(\\w+)").FindAllSubmatch(must(os.ReadFile("../cmd/internal/status/status.go")), -1) {
		declared = append(declared, string(tag[1]))
	}
	b.equal(fmt.Sprint(slices.Sorted(slices.Values(declared))), fmt.Sprint(slices.Sorted(maps.Keys(statusFields))))

	config := b.read("tl/config.toml")
	webhook := b.hook("webhook", reply(200, ""))
	b.write("tl/config.toml", config+"share = ['*']\n"+strings.Replace(b.read("tl/config.toml"), "'error'", "'warn'", 1))
	w, _ := b.board()
	arguments := func(topic string) string {
		return strings.Replace(string(must(json.Marshal(statusFields))), "{", `{"topic":"`+topic+`",`, 1)
	}
	b.connect().publish(arguments("tool"))
	w.do("PUT", "topics/http", arguments("http"), "Content-Type", "application/json")
	flags := []string{"publish", "cli", statusFields["value"]}
	for name, value := range statusFields {
		if name != "value" {
			flags = append(flags, "--"+name, value)
		}
	}
	b.ok(flags...)
	mate.ok(append(slices.Replace(flags, 1, 2, "direct"), "--channel", "team")...)

	lines := func(text string) string { return "[" + strings.ReplaceAll(strings.TrimSpace(text), "\n", ",") + "]" }
	for route, records := range map[string]func() string{
		"the registry":              func() string { return b.ok("list", "--json") },
		"the history":               func() string { return lines(b.ok("log", "--json")) },
		"the outbox and the bucket": func() string { return mate.ok("list", "--json") },
		"a teammate's history":      func() string { return lines(mate.ok("log", "--json")) },
		"GET /topics":               func() string { return strings.TrimPrefix(w.do("GET", "topics", ""), "200 ") },
		"the board's cards":         func() string { return w.firstEvent().Get("set").Raw },
		"a formatter": func() string {
			until := must(time.Parse(time.RFC3339, statusFields["until"])).Unix()
			return strings.ReplaceAll(gjson.Get(b.ok("formatter", "request"), "topics").Raw, fmt.Sprint(until), strconv.Quote(statusFields["until"]))
		},
		"a webhook": func() string {
			requests, _ := webhook.received()
			return lines(regexp.MustCompile(`(?m)^[^{]*`).ReplaceAllString(strings.Join(requests, "\n"), ""))
		},
	} {
		for _, way := range []string{"tool", "http", "cli", "direct"} {
			for name, value := range statusFields {
				if way != "direct" || route != "a webhook" { // Only this machine's own publishes are forwarded.
					label := fmt.Sprintf("from %s to %s, %s is ", way, route, name)
					b.becomes(func() string { return label + gjson.Get(records(), `#(topic=="`+way+`").`+name).Str }, label+value)
				}
			}
		}
	}
}

// firstEvent is the one with everything, which a page gets as it opens.
func (w web) firstEvent() gjson.Result {
	stream := w.request("GET", "events", "")
	defer stream.Body.Close()
	for lines := bufio.NewScanner(stream.Body); lines.Scan(); {
		if strings.Contains(lines.Text(), `"whole"`) {
			return gjson.Parse(strings.TrimPrefix(lines.Text(), "data: "))
		}
	}
	return gjson.Result{}
}
