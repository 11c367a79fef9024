//go:build unix

package e2e

import (
	"context"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/files"
)

const (
	apraRegistry = ".apra-fleet/data/registry.json"
	apraStates   = ".apra-fleet/data/statusline-state.json"
	threeAgents  = `{"agents":[{"id":"a","friendlyName":"build-box","encryptedPassword":"SECRET"},{"id":"b"},{"id":"c"}]}`
)

func newFleetBox(t *testing.T) box {
	b := newBox(t)
	b.write(apraRegistry, threeAgents)
	return b
}

// windows sets what `claude agents --json` prints, and touches a session file as Claude Code does.
func (b box) windows(json string) {
	b.script("claude", `[ "$*" = "agents --json" ] && printf x >>"$HOME/asked" && echo '`+json+`'`)
	b.write(".claude/sessions/1.json", json)
}

// awaitLooks returns once the watcher has looked three more times. It renews its lease at each look.
func (b box) awaitLooks() {
	for range 3 {
		last := files.Stamps(b.path("tl/fleet-watcher"))
		b.becomes(func() string { return fmt.Sprint(files.Stamps(b.path("tl/fleet-watcher")) != last) }, "true")
	}
}

func TestFleetSummary(t *testing.T) {
	b := newFleetBox(t)
	for states, want := range map[string]string{
		`{}`:                            "3↑ idle",
		`{"c":"offline","gone":"busy"}`: "2↑ 1↓ idle",
		`{"a":"busy(02:14)","b":"something new"}`:  "3↑ 1 busy",
		`{"a":"busy","b":"verify","c":"blocked"}`:  "\x1b[33m3↑ 2 waiting: b, c\x1b[0m",
		`{"a":"unknown (x)","b":"offline","c":""}`: "\x1b[33m2↑ 1↓ 1 waiting: build-box\x1b[0m",
	} {
		b.write("tl/config.toml", "size = 3\nambiguous_width = 2")
		b.write(apraStates, states)
		check(os.RemoveAll(b.path("tl/cache")))
		b.lacks(b.ok("fleet"), "SECRET")
		b.equal(b.ok("render"), want)
	}
}

func TestFleetListsBothSources(t *testing.T) {
	b := newFleetBox(t)
	b.write("other/registry.json", `{"agents":[{"id":"a","friendlyName":"box\u001b[2J"}]}`)
	b = b.with("APRA_FLEET_DATA_DIR=" + b.path("other"))
	b.windows(
		`[{"name":"shop-57","status":"waiting","new":{},"pid":1,"cwd":"/w/shop","waitingFor":"permission prompt"},{"pid":7,"state":"working"},` +
			`{"state":"done"},{"name":[],"status":"dreaming"}]`,
	)
	since := time.Now().Add(-150 * time.Minute)
	check(os.Chtimes(b.path(".claude/sessions/1.json"), since, since))
	const want = `4↑ 1 waiting
shop-57  claude-code  waiting   2h  permission prompt  /w/shop
7        claude-code  working
unnamed  claude-code  dreaming
box      apra-fleet   idle`
	b.equal(b.ok("fleet"), want)
	b.equal(gjson.Get(b.ok("fleet", "--json"), "members.0").Raw, `{"name":"shop-57","source":"claude-code","state":"waiting",`+
		`"folder":"/w/shop","waiting_for":"permission prompt","since":"`+since.UTC().Format(time.RFC3339)+`","pid":1,"reason":"permission",`+
		`"said":"","doing":"","label":"shop","title":"","seen":false}`)

	a := b.connect()
	b.equal(a.tool("fleet_status").Meta["anthropic/alwaysLoad"], nil)
	text, _ := a.call("fleet_status", `{}`)
	b.equal(text, want)
	text, _ = a.call("fleet_status", `{"format":"json"}`)
	b.equal(gjson.Get(text, "summary").Str, "4↑ 1 waiting")
	_, isError := a.call("fleet_status", `{"format":"xml"}`)
	b.equal(isError, true)

	b.write("tl/config.toml", "[fleet]\nsources = ['apra-fleet']")
	b.becomes(b.plain, "1↑ idle")
}

func TestNoSourcesPublishNothing(t *testing.T) {
	b := newBox(t)
	b.equal(b.ok("fleet"), "no members")
	b.equal(b.ok("list"), "")
}

func TestFailingClaudeIsReportedBesideTheOtherSource(t *testing.T) {
	for script, want := range map[string]string{
		"sleep 600":                        "did not answer within 5s",
		"echo no such command >&2; exit 2": "no such command",
		`echo '{"agents":[]}'`:             "not a list of windows",
		"echo Update available":            "not a list of windows",
	} {
		t.Run(want, func(t *testing.T) {
			b := newFleetBox(t)
			b.script("claude", script)
			a := b.connect()
			b.becomes(b.plain, "3↑ idle")
			text, _ := a.call("fleet_status", `{}`)
			b.contains(text, "3↑ idle", "error: claude-code: ", want)
		})
	}
}

func TestSlowFleetCallHoldsUpNoPublish(t *testing.T) {
	b := newFleetBox(t)
	b.script("claude", `printf x >>"$HOME/asked"; until [ -e "$HOME/gate" ]; do sleep 0.05; done; echo []`)
	a := b.connect()
	answer := make(chan string)
	go func() {
		result := must(a.CallTool(context.Background(), &mcp.CallToolParams{Name: "fleet_status"}))
		answer <- result.Content[0].(*mcp.TextContent).Text
	}()
	b.becomes(func() string { return b.read("asked") }, "xx")
	a.publish(`{"topic":"t","value":"v"}`)
	b.write("gate", "")
	b.lacks(<-answer, "error")
}

func TestWatcherFollowsChangesAndOtherwiseKeepsStill(t *testing.T) {
	b := newFleetBox(t)
	b.windows(`[{"status":"idle"}]`)
	a := b.connect()
	b.connect()
	b.becomes(b.plain, "4↑ idle")
	a.publish(`{"topic":"t","value":"newer"}`)
	b.write(apraStates, `{"a":"bu`)
	b.awaitLooks()
	b.equal(b.plain(), "newer | 4↑ idle")
	b.equal(b.read("asked"), "x")
	b.contains(b.fails("fleet", "--json"), "statusline-state.json cannot be read")
	b.contains(b.plain(), "4↑ idle") // The last good answer stands.
	b.write(apraStates, `{}`)
	b.becomes(b.plain, "4↑ idle | newer")

	b.write(apraStates, `{"a":"busy"}`)
	b.becomes(b.plain, "4↑ 1 busy | newer")
	b.windows(`[{"status":"waiting"}]`)
	b.becomes(b.plain, "4↑ 1 waiting: unnamed | newer")
	b.windows(`[]`)
	check(os.Remove(b.path(apraRegistry)))
	b.becomes(b.plain, "newer")
}

func TestHandPublishedFleetHoldsUntilTheFleetChanges(t *testing.T) {
	b := newFleetBox(t)
	b.ok("publish", "fleet", "by hand")
	a := b.connect()
	b.becomes(func() string { return b.read("tl/fleet-summary") }, "3↑ idle\n")
	b.equal(b.plain(), "by hand")
	b.write(apraStates, `{"a":"busy"}`)
	b.becomes(b.plain, "3↑ 1 busy")

	b.ok("publish", "fleet")
	b.write(apraStates, `{"b":"busy(00:01)"}`)
	b.awaitLooks()
	b.equal(b.plain(), "")

	b.ok("publish", "fleet", "by hand again")
	check(a.Close())
	b.equal(b.plain(), "by hand again")
}

func TestAnotherServerTakesOver(t *testing.T) {
	b := newFleetBox(t)
	first := b.connect()
	b.becomes(func() string { return b.read("tl/fleet-summary") }, "3↑ idle\n")
	second := b.connect()
	check(first.process.Process.Kill())
	b.write(apraStates, `{"a":"offline"}`)
	b.becomes(b.plain, "2↑ 1↓ idle")

	third := b.connect()
	check(second.Close())
	b.becomes(b.plain, "2↑ 1↓ idle")
	check(third.process.Process.Signal(syscall.SIGTERM))
	b.becomes(func() string { return gjson.Get(b.ok("list", "--json"), "#.[topic,value]").Raw }, `[["fleet",""]]`)
}

func TestStoredSummaryIsRecognised(t *testing.T) {
	b := newFleetBox(t)
	stored := string(must(os.ReadFile("testdata/formats/fleet-summary-v1")))
	b.write("tl/fleet-summary", stored)
	b.ok("publish", "fleet", strings.TrimSpace(stored))
	b.connect()
	b.becomes(b.plain, "3↑ idle")
}

func TestASuspendedWatcherIsTakenOver(t *testing.T) {
	b := newFleetBox(t)
	first := b.connect()
	b.becomes(func() string { return b.read("tl/fleet-summary") }, "3↑ idle\n")
	b.connect()
	check(first.process.Process.Signal(syscall.SIGSTOP))
	defer func() { check(first.process.Process.Signal(syscall.SIGCONT)) }()
	b.write(apraStates, `{"a":"busy"}`)
	b.becomes(b.plain, "3↑ 1 busy")
}

func TestAgentViewTurnedOffIsNoFault(t *testing.T) {
	b := newFleetBox(t).with("CLAUDE_CODE_DISABLE_AGENT_VIEW=1")
	b.script("claude", "exit 1")
	b.contains(b.ok("fleet"), "3↑ idle")
}
