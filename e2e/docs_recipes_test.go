//go:build unix

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/test"
)

func TestDocsArgumentsAndRegistry(t *testing.T) {
	b := newBox(t)
	b.write("tl/config.toml", "ttl = 'never'")
	b.write(registryFile, manualBlock(t, "topics.md", `"version": 1`))
	b.connect().publish(manualBlock(t, "topics.md", `"ttl": "30m"`))
	test.Equal(t, "the values", gjson.Get(b.ok("list", "--json"), `#(value!="")#.value`).Raw, `["CI ✗ 41/50","deploy after 5pm"]`)
}

func TestDocsKeepABaseLine(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.script("npx", `echo "the line of $1"`)
	b.write(settingsFile, manualBlock(t, "claude-code.md", "--base"))
	b.ok("publish", "note", "ours")
	b.becomes(b.hostLine(settingsFile), "the line of ccstatusline\nours")
}

func TestDocsSetUpOtherHosts(t *testing.T) {
	b := newBox(t)
	b.write(".gemini/settings.json", "{}")
	b.write(".codex/config.toml", manualBlock(t, "other-hosts.md", "daemon_auto_start"))
	said := b.shell(manualBlock(t, "other-hosts.md", "--host all"))
	b.contains(said, ".codex/hooks.json")
	b.lacks(said, "--no-daemon")
	b.contains(b.read(".gemini/settings.json"), "topicline-mcp")
	b.lacks(b.read(".codex/config.toml"), "topicline")
}

// The bars themselves are not among the tests' tools, so this runs the command that each would run.
func TestDocsCommandsForOtherBars(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.ok("publish", "note", "ship friday")
	starship := regexp.MustCompile(`command = "(.*)"`).FindStringSubmatch(manualBlock(t, "other-hosts.md", "[custom.topicline]"))[1]
	test.Equal(t, "starship's line", b.shell(starship), "ship friday")
	waybar := gjson.Get("{"+manualBlock(t, "other-hosts.md", "custom/topicline")+"}", "custom/topicline.exec").Str
	test.Equal(t, "waybar's text", gjson.Get(b.shell(waybar), "text").Str, "ship friday")
	widget := gjson.Get(manualBlock(t, "other-hosts.md", "custom-command"), "commandPath").Str
	test.Equal(t, "ccstatusline's widget", b.shell(widget), "ship friday")
}

// GitHub and the disk are stand-ins that print what the real programs do. ccusage is real, and reads a transcript.
func TestDocsPolls(t *testing.T) {
	const transcript = `{"type":"assistant","timestamp":%q,"sessionId":"s","requestId":%[2]q,%s` +
		`"message":{"id":%[2]q,"model":%[4]q,"usage":{"input_tokens":1000,"output_tokens":500}}}` + "\n"
	for _, c := range []struct{ name, cost, model, want string }{
		{"known prices", `"costUSD":12.3,`, "claude-sonnet-4-20250514", "today $12"},
		{"a model without a price", "", "a-model-to-come", "today $0+?"},
	} {
		t.Run(c.name, func(t *testing.T) {
			// In this zone it is about noon, so the day cannot end during the test.
			now := time.Now().UTC()
			b := newBox(t).with(fmt.Sprintf("TZ=Etc/GMT%+d", now.Hour()-12))
			for _, program := range []string{"ccusage", "node", "jq", "awk", "date"} {
				b.script(program, `exec '`+b.optional(program)+`' "$@"`)
			}
			b.script("git", "echo main")
			b.script("df", `echo 'Filesystem 1024-blocks Used Available Capacity Mounted on'; echo '/dev/sda1 100 85 15 85% /'`)
			b.script("gh", `case $1 in
				run) answer='[{"status":"completed","conclusion":"failure"}]' ;;
				search) answer='[{"number":1},{"number":2}]' ;;
				esac
				while [ "$1" != --jq ]; do shift; done
				echo "$answer" | jq -r "$2"`)
			b.write(".claude/projects/shop/s.jsonl", fmt.Sprintf(transcript, now.Format(time.RFC3339), "today", c.cost, c.model)+
				fmt.Sprintf(transcript, now.AddDate(0, 0, -1).Format(time.RFC3339), "yesterday", c.cost, c.model))
			b.write("tl/config.toml", manualBlock(t, "publishers.md", "[poll.ci]"))
			for topic, want := range map[string]string{"ci": "CI failure", "reviews": "2 to review", "disk": "disk 85%", "cost": c.want} {
				b.becomes(func() string {
					b.statusline("")
					return b.try("get", topic).stdout
				}, want)
			}
			b.ok("wait", "ci", "--level", "error", "--timeout", "1s")
			b.ok("wait", "disk", "--level", "warn", "--timeout", "1s")
		})
	}
}

// The one change to the recipe is that the hub listens on loopback.
func TestDocsHub(t *testing.T) {
	h, laptop := newBox(t), newMachine(t)
	serve, invite, _ := strings.Cut(manualBlock(t, "team.md", "topicline-hub serve"), "\n")
	h.serve(1, "/bin/sh", "-c", "exec "+strings.Replace(serve, "0.0.0.0:4222", "127.0.0.1:0", 1))
	laptop.succeeded(laptop.exec(strings.NewReader(h.shell(invite)), "/bin/sh", "-ec", manualBlock(t, "team.md", "topicline join")))
	desk := (&hub{box: h}).member("desk")
	desk.becomes(desk.plain, "laptop: v2 is live")
}

// The one change to the recipe is the server's address.
func TestDocsOwnNATS(t *testing.T) {
	b := newMachine(t)
	server := b.command(b.optional("nats-server"), "-js", "-a", "127.0.0.1", "-p", "-1", "-sd", b.path("nats"), "--ports_file_dir", b.home)
	b.startServer(server)
	ports := func() string { return b.read(fmt.Sprintf("nats-server_%d.ports", server.Process.Pid)) }
	b.comesToHave(ports, "}")
	url := gjson.Get(ports(), "nats.0").Str
	config := manualBlock(t, "team.md", "[channels.team]")
	b.write("tl/config.toml", regexp.MustCompile(`tls://[^"]+`).ReplaceAllString(config, url))
	b.ok("publish", "ci-shop", "passed")
	b.ok("sync", "--once")

	connection := must(nats.Connect(url))
	defer connection.Close()
	bucket := must(must(jetstream.New(connection)).KeyValue(t.Context(), "topicline"))
	shared := must(bucket.Get(t.Context(), "ci-shop")).Value()
	test.Equal(t, "what was shared", gjson.GetBytes(shared, "[value,from]").Raw, `["passed","build-box"]`)
	must(bucket.Put(t.Context(), "theirs", []byte(manualBlock(t, "team.md", `"topicline": 1`))))
	b.becomes(func() string {
		b.ok("sync", "--once")
		return gjson.Get(b.ok("list", "--json"), `#(topic=="theirs").[value,level,size,url]`).Raw
	}, `["CI ✓","ok",9,"https://example.com/1"]`)
}
