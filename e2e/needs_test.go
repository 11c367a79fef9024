//go:build unix

package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// A window is a process that stands for a host, with the box as its hooks and its shell commands have it.
type window struct {
	box
	pid string
}

func (b box) windowOf(pid string, env ...string) window {
	return window{b.with(append(env, "CLAUDE_PID="+pid)...), pid}
}

func (b box) newWindow() (window, *exec.Cmd) {
	host := b.command(prefix+"/tools/sleep", "600")
	b.startServer(host)
	return b.windowOf(strconv.Itoa(host.Process.Pid)), host
}

// tell runs the hook that install has set for an event.
func (w window) tell(event, fields string) {
	w.Helper()
	command := gjson.Get(w.read(settingsFile), "hooks."+event+".@reverse.0.hooks.0.command").Str
	input := fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","cwd":%q%s}`, event, w.dir, fields)
	w.equal(w.exec(w.sent(input), "/bin/sh", "-c", command), result{})
}

func (w window) says(text string) { w.tell("Stop", fmt.Sprintf(`,"last_assistant_message":%q`, text)) }

// listed makes `claude agents --json` list the windows, each given as NAME or NAME:STATE.
func (b box) listed(names string, windows ...window) {
	var rows []string
	for i, name := range strings.Fields(names) {
		name, state, _ := strings.Cut(name, ":")
		rows = append(rows, fmt.Sprintf(`{"pid":%s,"name":%q,"status":%q}`, windows[i].pid, name, cmp.Or(state, "idle")))
	}
	b.windows("[" + strings.Join(rows, ",") + "]")
	b.ok("fleet")
}

var ages = regexp.MustCompile(` \d+[sm]\b`)

func TestTheLineSaysWhoNeedsYouAndWhy(t *testing.T) {
	b := newBox(t).with("NO_COLOR=1")
	b.ok("install")
	b.write("tl/config.toml", "line = ['window', 'subagents', 'agents', 'topics']")
	own, _ := b.newWindow()
	asks, asksHost := b.newWindow()
	failed, _ := b.newWindow()
	done, _ := b.newWindow()
	dialog, _ := b.newWindow()
	busy, _ := b.newWindow()
	done.says("It is deployed.")
	failed.tell("StopFailure", `,"error":"billing_error","last_assistant_message":"Credit balance is too low"`)
	asks.says("I looked at both.\n\nPostgres or SQLite?")
	own.tell("SubagentStart", `,"agent_id":"a"`)
	b.listed("me shop docs web api:waiting other:busy", own, asks, failed, done, dialog, busy)
	line := func() string { return ages.ReplaceAllString(own.statusline(""), "") }
	b.equal(line(), "me | 1 subagent | ! api | ? shop | ✗ docs | ✓ web | 1 working")
	b.equal(b.ok("get", "fleet"), "6↑ 3 waiting: api, shop, docs")
	b.contains(b.members(), `"question","Postgres or SQLite?"]`, `"error","Credit balance is too low"]`, `"finished","It is deployed."]`)
	b.matches(b.ok("recap"), `(?s)Needs you.*api.*Postgres or SQLite\?.*Credit balance.*Finished.*It is deployed`)
	recap := must(b.connect().ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "topicline://recap"})).Contents[0].Text
	b.equal(gjson.Get(recap, "needs_you.#.name").Raw, `["api","shop","docs"]`)

	b.contains(b.ok("jump", "web"), "web is in "+b.dir)
	b.contains(b.fails("jump", "wbe"), `did you mean "web"`)
	b.listed("me shop docs:busy web api other", own, asks, failed, done, dialog, busy)
	failed.tell("UserPromptSubmit", "")
	kill(asksHost)
	b.becomes(line, "me | 1 subagent | ✓ web | 1 working") // The jump could not switch, so web has not been seen.
}

func TestBadHookInputChangesNothing(t *testing.T) {
	b := newBox(t)
	w, _ := b.newWindow()
	for _, input := range []string{"", "{", "[]", `{"hook_event_name":"Other"}`, `{"hook_event_name":7}`, strings.Repeat("[", 1<<20)} {
		b.equal(w.exec(b.sent(input), "topicline", "hook"), result{})
	}
	b.equal(w.try("hook", "--no-such-flag"), result{})
	_, err := os.Stat(b.path("tl"))
	b.equal(errors.Is(err, fs.ErrNotExist), true)
}

func TestAWindowsTopicGoesWithIt(t *testing.T) {
	b := newBox(t)
	b.ok("install")
	first, host := b.newWindow()
	second, _ := b.newWindow()
	b.contains(b.fails("publish", "step", "x", "--scope", "window"), "not inside an agent's window")
	first.ok("publish", "step", "2 of 3", "--scope", "window")
	first.tell("SessionEnd", `,"reason":"clear"`)
	b.equal(first.plain()+"|"+second.plain()+"|"+b.read(registryFile), "2 of 3||")
	kill(host)
	b.equal(b.ok("list", "--all"), "")
	second.tell("SessionStart", "")
	b.equal(len(must(filepath.Glob(b.path("tl/windows/*/topics/*")))), 0)
}

func TestAnAgentsCommandsBecomeTopics(t *testing.T) {
	b := newRepoBox(t)
	b.ok("install")
	w, _ := b.newWindow()
	ran := func(command, failure string) string {
		event := map[bool]string{true: "PostToolUse", false: "PostToolUseFailure"}[failure == ""]
		w.tell(event, fmt.Sprintf(`,"tool_name":"Bash","tool_input":{"command":%q},"error":%q`, command, failure))
		return b.plain()
	}
	b.equal(ran("echo go test", ""), "")
	b.equal(ran("cd . && FOO=1 go test ./...", "Exit code 2\n--- FAIL: TestCart"), "✗ tests exit 2")
	b.contains(b.ok("recap"), "Still broken", "--- FAIL: TestCart")
	b.equal(ran("go test ./... | tail", ""), "✗ tests exit 2")
	b.equal(ran("npm test", ""), "tests partly ✓")
	b.equal(ran("go test ./...", ""), "✓ tests")
	b.contains(b.ok("recap"), "Broke and recovered")
	b.equal(gjson.Get(b.ok("log", "--level", "error", "--json"), "[value,scope]").Raw, `["✗ tests exit 2","repo"]`)
}

func TestTopicsOnlyGetsNothingElse(t *testing.T) {
	b := newBox(t)
	const own = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}`
	b.write(settingsFile, own)
	before := b.hostTree()
	b.ok("install", "--topics-only")
	only := b.hostTree()
	b.lacks(only+b.read("tl/config.toml"), "topicline hook", "SKILL.md", "line =")
	b.contains(only, "topicline-statusline", "mcp__topicline__publish_status", `"--topics-only"`)
	b.lacks(b.ok("doctor"), "hooks", "fleet ")
	b.ok("install")
	b.contains(b.hostTree()+b.read("tl/config.toml"), "say done", "topicline hook", `"async": true`, "SKILL.md", `"agents"`)
	b.ok("install", "--topics-only")
	b.lacks(b.hostTree()+b.read("tl/config.toml"), "topicline hook", "SKILL.md", "line =")
	b.ok("uninstall")
	b.equal(b.hostTree(), before)

	b.windows("[]")
	listed := b.succeeded(b.exec(strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`+"\n"), "topicline-mcp", "--topics-only"))
	b.equal(gjson.Get(listed, "result.tools.#.name").Raw+b.read("asked"), `["publish_status"]`)
}

func TestTheModsAnswer(t *testing.T) {
	b := newBox(t)
	b.ok("publish", "ci", "broke\nbadly", "--level", "error", "--url", "https://example.com/1")
	const row = `{"rows":[[{"text":"broke badly","fg":"red","url":"https://example.com/1"}]]}`
	b.equal(b.ok("render", "--format", "json")+b.statusline("", "--format", "json"), row+row)
	answer := gjson.Parse(b.ok("mod", "--width", "40", "--topics", "--status-line", "topicline-statusline"))
	b.equal(answer.Get("[is_status_line,pane.topics.0.text,pane.toasts.#.title]|@ugly").Raw, `[true,"broke\nbadly",["ci"]]`)
	b.equal(answer.Get("lines.40|@ugly").Raw, row)
	b.ok("mod", "--clear", answer.Get("pane.topics.0.key").Str)
	b.equal(b.plain(), "")
}
