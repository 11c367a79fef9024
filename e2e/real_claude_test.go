//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var claudeProgram = flag.String("claude", "", "the `path` of a copy of Claude Code")

// newClaude returns a terminal in which `claude` is the real Claude Code, with the scripted model and no account.
func newClaude(t *testing.T) (terminal, *model) {
	if *claudeProgram == "" {
		t.Skip("`make claude` runs this")
	}
	b := newSerialBox(t)
	m := b.model()
	const key = "sk-ant-placeholder-for-the-scripted-model"
	b = b.with("PATH="+b.path("bin")+":"+prefix+"/bin:/usr/bin:/bin", "ANTHROPIC_BASE_URL="+m.url, "ANTHROPIC_API_KEY="+key,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
	b.script("claude", "exec '"+*claudeProgram+`' "$@"`)
	b.write(".claude.json", fmt.Sprintf(`{"hasCompletedOnboarding":true,"customApiKeyResponses":{"approved":[%q]},`+
		`"projects":{%q:{"hasTrustDialogAccepted":true}}}`, key[len(key)-20:], b.dir))
	return b.terminal(), m
}

func (t terminal) claude(args ...string) string {
	t.Helper()
	return t.succeeded(t.exec(nil, t.path("bin/claude"), args...))
}

// This also holds `fleet` to the real output of `claude agents --json`.
func TestRealClaudeCode(t *testing.T) {
	term, m := newClaude(t)
	term.ok("install")
	pid := term.open("w", "claude", "--permission-mode", "default")
	term.comesToHave(func() string { return gjson.Get(term.try("fleet", "--json").stdout, "members.#.[pid,state]").Raw }, pid+`,"idle"`)
	term.contains(term.ok("fleet"), gjson.Get(term.claude("agents", "--json"), "0.name").Str)
	term.drive(m, "claude-code", realHost{ready: "Opus", risky: turn{tool: "Bash", arguments: `{"command":"touch ../x"}`}})
}

func TestRealClaudeCodeRunsACheckInTheBackground(t *testing.T) {
	term, m := newClaude(t)
	term.write("tl/config.toml", "checks.tests = ['sh -e']")
	term.ok("install")
	term.open("w", "claude", "--permission-mode", "default")
	w := term.window(m, "claude-code", realHost{ready: "Opus"}, "w")
	w.becomesReady()
	w.ask(turn{tool: "Bash", arguments: `{"command":"sh -e -c 'sleep 3; exit 3'","run_in_background":true}`})
	w.comesToNeed("permission", "sleep 3")
	w.press("Enter")
	w.shows("w", "✗ tests exit 3")
}

func TestRealClaudeCodeWithTheMod(t *testing.T) {
	term, _ := newClaude(t)
	term.claude("plugin", "validate", must(filepath.Abs("../mod")))
	term.claude("plugin", "test", must(filepath.Abs("../mod")))
	term.ok("publish", "note", "<b>a note</b> that is longer than its size")
	// Loading it from its folder also writes the host's declarations there, for the type check.
	term.open("w", "claude", "--plugin-dir", must(filepath.Abs("../mod")))
	term.shows("w", "<b>a note</b> t…")
	term.ok("publish", "ci", "broke", "--level", "error")
	term.shows("w", "ci: broke")

	term.ok("install", "--topics-only")
	term.ok("publish", "ci")
	term.becomes(func() string {
		_, belowPrompt, _ := strings.Cut(term.screen("w"), "❯")
		return fmt.Sprint(strings.Count(term.screen("w"), "a note"), strings.Count(belowPrompt, "a note"))
	}, "1 1")

	term.enter("w", "/topics")
	term.shows("w", "longer than its size")
	term.keys("w", "Tab", "Enter")
	term.becomes(term.plain, "")
}
