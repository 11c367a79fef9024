//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

var hostPackages = flag.String("hosts", "", "the node_modules `folder` with the other coding agents")

// A realHost says how to run a coding agent against the scripted model. In its texts, URL and HOME are filled in.
type realHost struct {
	files map[string]string
	env   []string
	// ready is on its screen once it takes a prompt.
	ready string
	// shell is its tool for commands, with %q for the command. risky is a call that it asks about, and asks a question of its own.
	shell, risky, asks turn
	// escapes is how often Esc must be pressed to stop its work, if that is more than once.
	escapes int
}

const choices = `{"questions":[{%s"header":"Store","question":"Which store?",` +
	`"options":[{"label":"A","description":"a"},{"label":"B","description":"b"}]}]}`

var realHosts = map[string]realHost{
	"codex": {
		files: map[string]string{".codex/config.toml": "model = 'scripted'\nmodel_provider = 'local'\ncheck_for_update_on_startup = false\n" +
			"[model_providers.local]\nname = 'local'\nbase_url = 'URL/v1'\n" +
			"[projects.'HOME/api']\ntrust_level = 'trusted'\n[projects.'HOME/shop']\ntrust_level = 'trusted'\n"},
		ready: "Ask Codex",
		shell: turn{tool: "exec_command", arguments: `{"cmd":%q}`},
		risky: turn{tool: "exec_command", arguments: `{"cmd":"touch ../x","sandbox_permissions":"require_escalated","justification":"x"}`},
		asks:  turn{tool: "request_user_input", arguments: fmt.Sprintf(choices, `"id":"a",`)},
	},
	"gemini": {
		files: map[string]string{
			".gemini/settings.json":       `{"security":{"auth":{"selectedType":"gemini-api-key"}},"model":{"name":"gemini-2.5-pro"}}`,
			".gemini/trustedFolders.json": `{"HOME/api":"TRUST_FOLDER","HOME/shop":"TRUST_FOLDER"}`,
		},
		env: []string{"GOOGLE_GEMINI_BASE_URL=URL", "GEMINI_API_KEY=placeholder"}, ready: "Type your message",
		shell: turn{tool: "run_shell_command", arguments: `{"command":%q}`},
		risky: turn{tool: "run_shell_command", arguments: `{"command":"touch ../x"}`},
		asks:  turn{tool: "ask_user", arguments: fmt.Sprintf(choices, `"type":"choice",`)},
	},
	"qwen": {
		files: map[string]string{".qwen/settings.json": `{"security":{"auth":{"selectedType":"openai"}},"tools":{"approvalMode":"default"},` +
			`"ui":{"enableFollowupSuggestions":false},"memory":{"enableManagedAutoMemory":false}}`},
		env: []string{"OPENAI_BASE_URL=URL/v1", "OPENAI_API_KEY=placeholder", "OPENAI_MODEL=scripted"}, ready: "Type your message",
		shell: turn{tool: "run_shell_command", arguments: `{"command":%q}`},
		risky: turn{tool: "run_shell_command", arguments: `{"command":"touch ../x"}`},
		asks:  turn{tool: "ask_user_question", arguments: fmt.Sprintf(choices, "")},
	},
	"copilot": {
		files: map[string]string{".copilot/config.json": `{"trustedFolders":["HOME/api","HOME/shop"]}`},
		env:   []string{"COPILOT_PROVIDER_BASE_URL=URL/v1", "COPILOT_MODEL=scripted", "COPILOT_OFFLINE=true"},
		ready: "scripted", escapes: 2,
		shell: turn{tool: "bash", arguments: `{"command":%q,"description":"x"}`},
		risky: turn{tool: "bash", arguments: `{"command":"touch ../x","description":"x"}`},
		asks:  turn{tool: "ask_user", arguments: `{"message":"Which store?","requestedSchema":{"properties":{"a":{"type":"string"}}}}`},
	},
	"opencode": {
		env: []string{"npm_config_offline=true"},
		files: map[string]string{".config/opencode/opencode.json": `{"model":"local/scripted","permission":{"bash":"ask"},"provider":{"local":` +
			`{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"URL/v1"},"models":{"scripted":{}}}}}`},
		ready: "scripted", escapes: 2,
		shell: turn{tool: "bash", arguments: `{"command":%q,"description":"x"}`},
		risky: turn{tool: "bash", arguments: `{"command":"touch ../x","description":"x"}`},
		asks:  turn{tool: "question", arguments: fmt.Sprintf(choices, "")},
	},
}

// `make hosts` runs this with no account, in a network that has only loopback. Each host is started by its bare name.
func TestRealHosts(t *testing.T) {
	if *hostPackages == "" {
		t.Skip("`make hosts` runs this")
	}
	for name, host := range realHosts {
		t.Run(name, func(t *testing.T) {
			b := newSerialBox(t)
			m := b.model()
			b = b.withHost(name, host, m)
			term := b.terminal()
			api, shop := term.startHost(m, name, host, "api"), term.startHost(m, name, host, "shop")
			both := []*hostWindow{api, shop}
			for _, w := range both {
				w.publishes()
			}
			api.prompt("question", "Postgres or SQLite?", turn{text: "I looked at both. Postgres or SQLite?"})
			shop.prompt("finished", "It is done.", turn{text: "It is done."})
			api.comesToNeed("question", "Postgres or SQLite?")
			for _, w := range both {
				w.isJumpedTo()
				w.stopsAndFails()
				w.runsChecks()
				w.asksInADialog()
			}
			b.endHosts(api, shop)
		})
	}
}

func (b box) withHost(name string, host realHost, m *model) box {
	fill := strings.NewReplacer("=URL", "="+m.url, "URL/", m.url+"/", "HOME/", b.home+"/").Replace
	b = b.with("PATH=" + b.path("bin") + ":" + prefix + "/bin:" + filepath.Dir(b.optional("node")) + ":/usr/bin:/bin")
	b.write("tl/config.toml", "fleet.sources = ['"+name+"']\nchecks.tests = ['sh check.sh']")
	for _, setting := range host.env {
		b = b.with(fill(setting))
	}
	for file, text := range host.files {
		b.write(file, fill(text))
	}
	program := *hostPackages + "/.bin/" + name
	if name == "opencode" { // Its launcher is made by an install script, which is not run.
		program = must(filepath.Glob(*hostPackages + "/opencode-*-*/bin/opencode"))[0]
	}
	b.script(name, "exec '"+program+`' "$@"`)
	b.ok("install", "--host", name)
	b.Log(b.exec(nil, program, "--version").stdout)
	b.Cleanup(b.stopCodexServer)
	return b
}

// stopCodexServer ends what Codex leaves running in this home after its last window, if anything.
func (b box) stopCodexServer() {
	for _, link := range must(filepath.Glob("/proc/[0-9]*/exe")) {
		if program, _ := os.Readlink(link); strings.HasPrefix(program, b.path(".codex")+"/") {
			_ = syscall.Kill(must(strconv.Atoi(filepath.Base(filepath.Dir(link)))), syscall.SIGKILL) // It may have ended meanwhile.
		}
	}
}

func (t terminal) startHost(m *model, source string, host realHost, name string) *hostWindow {
	t.write(name+"/.git/HEAD", "ref: refs/heads/main\n")
	t.dir = t.path(name)
	t.open(name, source)
	w := t.window(m, source, host, name)
	if source == "codex" && name == "api" {
		t.shows(name, "Trust all and continue")
		time.Sleep(time.Second)
		t.keys(name, "2", "Enter")
	}
	w.becomesReady()
	if source == "codex" {
		// F2 shows the warnings of its start, one at a time. One that is about hooks could only be about ours.
		t.keys(name, "F2")
		for range 4 {
			time.Sleep(500 * time.Millisecond)
			t.lacks(strings.ToLower(t.screen(name)), "hook")
			t.keys(name, "Right")
		}
		t.keys(name, "Escape")
	}
	return w
}

// runsChecks has the agent run a check that fails, and then passes. The other window's folder has no verdict of this one's.
func (w *hostWindow) runsChecks() {
	for _, run := range []struct{ script, verdict string }{{"echo boom; exit 3", "✗ tests"}, {"echo fine", "✓ tests"}} {
		w.write(w.name+"/check.sh", "sleep 4; "+run.script)
		command := turn{tool: w.host.shell.tool, arguments: fmt.Sprintf(w.host.shell.arguments, "sh check.sh")}
		w.ask(command, turn{text: "It has run."})
		// Codex runs it in its sandbox with no dialog. Gemini CLI tells nobody of an approval.
		if w.source != "codex" {
			w.comesToNeed("permission", "sh check.sh")
			w.press("Enter")
		}
		if w.source != "gemini" {
			w.comesToHave(func() string { return w.member("doing") }, "sh check.sh")
		}
		w.comesToNeed("finished", "It has run.")
		w.comesToHave(func() string { return gjson.Get(w.ok("list", "--json"), `#(topic=="tests")#.value`).Raw }, run.verdict)
	}
}

func (w *hostWindow) asksInADialog() {
	if w.source == "codex" {
		w.keys(w.name, "BTab") // It has the tool only in Plan mode.
	}
	w.ask(w.host.asks, turn{text: "It is chosen."})
	w.comesToNeed("question", "Which store?")
	w.press("a", "Enter")
	w.comesToNeed("finished", "It is chosen.")
}

// isJumpedTo checks that jump names the window's own pane. Codex's background server hides that, and jump then says so.
func (w *hostWindow) isJumpedTo() {
	name := w.member("name")
	got := w.try("jump", name)
	if w.source == "codex" {
		// A window's name ends as its session's id does.
		w.contains(got.stderr+got.stdout+"\n", "--no-daemon", "codex resume ", name[len(name)-2:]+"\n")
		w.lacks(got.stdout+got.stderr, "attach")
		return
	}
	w.contains(got.stdout+got.stderr, "attach -t "+strings.TrimSpace(w.tmux("display-message", "-p", "-t", w.name, "#{pane_id}")))
}

// endHosts quits one window and kills the other.
func (b box) endHosts(quit, killed *hostWindow) {
	quit.enter(quit.name, "/quit")
	// Codex keeps a session for a minute after its terminal has gone.
	for deadline := time.Now().Add(time.Minute); quit.member("name") != "" && time.Now().Before(deadline); {
		time.Sleep(time.Second)
	}
	quit.isGone()
	b.contains(b.ok("list", "--all"), "2 of "+killed.name)
	killed.isKilled()
}
