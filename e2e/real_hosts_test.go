//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

var hostPackages = flag.String("hosts", "", "the node_modules `folder` with the other coding agents")

// A realHost says how to run a coding agent against the scripted model. In its texts, URL and PROJECT are filled in.
type realHost struct {
	files map[string]string
	env   []string
	args  []string
	// ready is on its screen once it takes a prompt.
	ready string
	// risky is a call that it asks about.
	risky turn
	// escapes is how often Esc must be pressed to stop its work, if that is more than once.
	escapes int
}

const noCredit = "Credit balance is too low"

var realHosts = map[string]realHost{
	"codex": {
		files: map[string]string{".codex/config.toml": "model = 'scripted'\nmodel_provider = 'local'\ncheck_for_update_on_startup = false\n" +
			"[model_providers.local]\nname = 'local'\nbase_url = 'URL/v1'\n[projects.'PROJECT']\ntrust_level = 'trusted'\n"},
		args: []string{"--dangerously-bypass-hook-trust"}, ready: "scripted",
		risky: turn{tool: "exec_command", arguments: `{"cmd":"touch ../x","sandbox_permissions":"require_escalated","justification":"x"}`},
	},
	"gemini": {
		files: map[string]string{".gemini/settings.json": `{"security":{"auth":{"selectedType":"gemini-api-key"}}}`},
		env:   []string{"GOOGLE_GEMINI_BASE_URL=URL", "GEMINI_API_KEY=placeholder", "GEMINI_CLI_TRUST_WORKSPACE=true"},
		args:  []string{"--model", "gemini-2.5-pro"}, ready: "Type your message",
		risky: turn{tool: "run_shell_command", arguments: `{"command":"touch x"}`},
	},
	"qwen": {
		files: map[string]string{".qwen/settings.json": `{"security":{"auth":{"selectedType":"openai"}},"tools":{"approvalMode":"default"},` +
			`"ui":{"enableFollowupSuggestions":false},"memory":{"enableManagedAutoMemory":false}}`},
		env: []string{"OPENAI_BASE_URL=URL/v1", "OPENAI_API_KEY=placeholder", "OPENAI_MODEL=scripted"}, ready: "Type your message",
		risky: turn{tool: "run_shell_command", arguments: `{"command":"touch x"}`},
	},
	"copilot": {
		files: map[string]string{".copilot/config.json": `{"trustedFolders":["PROJECT"]}`},
		env:   []string{"COPILOT_PROVIDER_BASE_URL=URL/v1", "COPILOT_MODEL=scripted", "COPILOT_OFFLINE=true"},
		ready: "scripted", escapes: 2,
		risky: turn{tool: "bash", arguments: `{"command":"touch x","description":"x"}`},
	},
	"opencode": {
		env: []string{"npm_config_offline=true"},
		files: map[string]string{".config/opencode/opencode.json": `{"model":"local/scripted","permission":{"bash":"ask"},"provider":{"local":` +
			`{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"URL/v1"},"models":{"scripted":{}}}}}`},
		ready: "scripted", escapes: 2,
		risky: turn{tool: "bash", arguments: `{"command":"touch x","description":"x"}`},
	},
}

// `make hosts` runs this with no account, in a network that has only loopback.
func TestRealHosts(t *testing.T) {
	if *hostPackages == "" {
		t.Skip("`make hosts` runs this")
	}
	for name, host := range realHosts {
		t.Run(name, func(t *testing.T) {
			b := newSerialBox(t)
			m := b.model()
			fill := strings.NewReplacer("=URL", "="+m.url, "URL/", m.url+"/", "PROJECT", b.dir).Replace
			b = b.with("PATH=" + b.path("bin") + ":" + prefix + "/bin:" + filepath.Dir(b.optional("node")) + ":/usr/bin:/bin")
			b.write("tl/config.toml", "fleet.sources = ['"+name+"']")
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
			b.ok("install", "--host", name)
			t.Log(b.exec(nil, program, "--version").stdout)
			term := b.terminal()
			term.open("w", append([]string{program}, host.args...)...)
			term.drive(m, name, host)
		})
	}
}

// drive takes a host through a publish, each reason, Esc in a dialog and in the middle of a turn, and a kill.
func (t terminal) drive(m *model, source string, host realHost) {
	t.Cleanup(func() {
		if t.Failed() {
			screen, _ := exec.Command("tmux", "-S", t.socket, "capture-pane", "-p", "-t", "w").Output()
			t.Log(string(screen))
		}
	})
	prompts := 0
	ask := func(turns ...turn) {
		t.Helper()
		prompts++
		m.will(turns...)
		t.keys("w", "C-u") // Some hosts put back a prompt that was interrupted.
		t.enter("w", fmt.Sprint("prompt number ", prompts))
	}
	state := func() string { return gjson.Get(t.try("fleet", "--json").stdout, "members.0.[state,reason]").Raw }
	prompt := func(reason, said string, turns ...turn) {
		t.Helper()
		ask(turns...)
		t.comesToHave(t.members, fmt.Sprintf(`[[%q,%q,"%s`, source, reason, said))
	}
	t.shows("w", host.ready)
	t.comesToHave(t.processes, "topicline-mcp")
	time.Sleep(3 * time.Second) // No host shows when it has listed the server's tools.
	prompt("finished", "", turn{tool: "publish_status", arguments: `{"topic":"ci","value":"passed","scope":"project"}`},
		turn{tool: "publish_status", arguments: `{"topic":"step","value":"2 of 3","scope":"window"}`}, turn{text: "It is published."})
	pid := gjson.Get(t.ok("fleet", "--json"), "members.0.pid").Raw
	t.contains(gjson.Get(t.ok("list", "--all", "--json"), "#.[value,project,window]").Raw, `["2 of 3",`+pid+`]`, `["passed","`+t.dir+`"]`)
	t.lacks(t.plain(), "2 of 3")
	t.contains(t.ok("jump"), "attach -t %0")

	prompt("question", "Postgres or SQLite?", turn{text: "I looked at both. Postgres or SQLite?"})
	t.contains(t.ok("recap"), "Postgres or SQLite?")
	prompt("error", "", turn{failure: noCredit})
	t.comesToHave(t.members, noCredit)
	for _, next := range []struct {
		turn
		state string
	}{{host.risky, `"waiting","permission"`}, {turn{thinks: true}, `"busy",""`}} {
		ask(next.turn)
		t.becomes(state, "["+next.state+"]")
		time.Sleep(2 * time.Second) // A host ignores keys for a moment after a dialog has opened.
		for i := 0; i == 0 || next.thinks && i < host.escapes; i++ {
			t.keys("w", "Escape")
			time.Sleep(300 * time.Millisecond)
		}
		t.becomes(state, `["idle",""]`)
	}
	prompt("permission", "", host.risky)

	check(syscall.Kill(must(strconv.Atoi(pid)), syscall.SIGKILL))
	t.becomes(t.members, "[]")
	t.lacks(t.ok("list", "--all"), "2 of 3")
}
