//go:build unix

package install

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/jsonedit"
	"github.com/topicline/topicline/internal/test"
)

const newHook = "test ! -x /new/topicline || exec /new/topicline hook >/dev/null 2>&1"

func (h *home) stopHook() string { return h.json(claudeSettings, "hooks.Stop.0.hooks.0.command") }

func withStopHook(t *testing.T, command string) *home {
	h := newHome(t)
	h.write(claudeSettings, `{"hooks":{"Stop":[{"hooks":[{"command":`+jsonedit.Quote(command)+`}]}]}}`)
	return h
}

func TestAHookThatWasThere(t *testing.T) {
	const linked = "test ! -x ~/bin/topicline || exec ~/bin/topicline hook >/dev/null 2>&1"
	for name, c := range map[string]struct{ before, installed, after string }{
		"does more":            {"A=1 /old/topicline hook; say done", "A=1 /new/topicline hook; say done", "A=1 /old/topicline hook; say done"},
		"is another install's": {"/old/topicline hook", newHook, ""},
		"is another program's": {"say topicline hook", "say topicline hook", "say topicline hook"},
		"leads elsewhere":      {"~/old/topicline hook", newHook, "~/old/topicline hook"},
		"leads here":           {"~/bin/topicline hook", linked, "~/bin/topicline hook"},
		"is found on PATH":     {"topicline hook", "topicline hook", "topicline hook"},
	} {
		t.Run(name, func(t *testing.T) {
			h := withStopHook(t, c.before)
			if strings.Contains(c.installed, "bin/") || c.before == "topicline hook" {
				h.script("store/topicline", "")
				h.write("bin/other", "")
				test.Check(os.Symlink("../store/topicline", h.path("bin/topicline")))
				test.Check(os.Symlink("store", h.path("linked")))
				h.programsIn(h.path("linked"))
			}
			h.install()
			test.Equal(t, "the installed hook", h.stopHook(), c.installed)
			test.Equal(t, "a second install", h.install(), "")
			h.uninstall()
			test.Equal(t, "the hook after uninstall", h.stopHook(), c.after)
		})
	}
}

func TestUninstallKeepsWhatWasAddedToAHook(t *testing.T) {
	h := newHome(t)
	h.install()
	h.replace(claudeSettings, "2>&1", "2>&1 && say done")
	h.uninstall()
	test.Equal(t, "the hook", h.stopHook(), "say done")
}

func TestTopicsOnlyTakesBackAHookThatWasThere(t *testing.T) {
	h := withStopHook(t, "~/old/topicline hook")
	h.install()
	test.Has(t, h.installWith(Options{TopicsOnly: true}), "remove the hooks")
	test.Equal(t, "the hooks", h.json(claudeSettings, "hooks"), "")
}

func TestAnInstallOverRelease03(t *testing.T) {
	fresh := newHome(t)
	fresh.install(hostsOfRelease03...)
	h := homeOfRelease03(t)
	state := Hooked(named()[0], h.paths)
	test.Equal(t, "what doctor finds before", state,
		HookState{Missing: []string{"PostToolUse", "PostToolUseFailure", "PreToolUse", "Notification"},
			Programs: []string{"/old/bin/topicline"}, IsOutdated: true})

	h.install(hostsOfRelease03...)
	for _, file := range []string{claudeSettings, ".codex/hooks.json", ".gemini/settings.json", ".copilot/hooks/topicline.json"} {
		test.Equal(t, "the hooks in "+file, gjson.Get(h.read(file), "hooks").Value(), gjson.Get(fresh.read(file), "hooks").Value())
	}
	test.Equal(t, "the hook before a tool", h.json(claudeSettings, "hooks.PreToolUse.0.hooks.0.command"), newHook)
	test.Has(t, h.json(claudeSettings, "hooks.Notification.0.matcher"), "elicitation_dialog")
	test.Equal(t, "the matcher after a tool", h.json(claudeSettings, "hooks.PostToolUse.0.matcher"), "")
	test.Equal(t, "whether Codex's last hook is asynchronous", h.json(".codex/hooks.json", "hooks.SessionEnd.0.hooks.0.async"), "")
	test.Equal(t, "whether its others are", h.json(".codex/hooks.json", "hooks.Stop.0.hooks.0.async"), "true")
	test.Equal(t, "what doctor finds after", Hooked(named()[0], h.paths), HookState{Programs: []string{"/new/topicline"}})
	test.Equal(t, "the config", h.read(userConfig), wholeConfig)

	h.uninstall(hostsOfRelease03...)
	test.Equal(t, "what is left", h.tree(), nil)
}

func TestUninstallAloneUndoesRelease03(t *testing.T) {
	h := homeOfRelease03(t)
	h.uninstall(hostsOfRelease03...)
	test.Equal(t, "what is left", h.tree(), nil)
}

// Release 0.2 keeps only the fields of the record that it knows, and its uninstall leaves the hooks and drops the record.
func TestNoHookOutlastsAnEarlierReleaseInBetween(t *testing.T) {
	for name, between := range map[string]func(*home){
		"its install": func(h *home) {
			h.replace(recordName, `"hooked"`, `"dropped"`)
			h.replace(recordName, `"hooks": {`, `"unknown": {`)
		},
		"its uninstall": func(h *home) { test.Check(os.Remove(h.path(recordName))) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.install("claude", "codex")
			between(h)
			h.install("claude", "codex")
			h.uninstall("claude", "codex")
			test.Equal(t, "Claude Code's hooks", h.json(claudeSettings, "hooks"), "")
			test.Equal(t, "Codex's hooks", h.json(".codex/hooks.json", "hooks"), "")
		})
	}
}

func TestHooksFollowTheEventsOfThisRelease(t *testing.T) {
	h := newHome(t)
	const ours = `{"command":"/old/topicline hook"}`
	h.write(claudeSettings, `{"hooks":{"Gone":[{"hooks":[`+ours+`]}],"Theirs":[{"hooks":[{"command":"topicline hook"}]}],`+
		`"Notification":[{"matcher":"idle_prompt","hooks":[`+ours+`]}],"PreToolUse":[{"matcher":"*","hooks":[`+ours+`]}],`+
		`"PostToolUse":[{"matcher":"Bash","hooks":[`+ours+`,{"command":"mine"}]}]}}`)
	h.install()
	for path, want := range map[string]string{
		"Gone": "", "Theirs.0.hooks.0.command": "topicline hook", "PreToolUse.0.matcher": "*", "PostToolUse.0.matcher": "Bash",
	} {
		test.Equal(t, path, h.json(claudeSettings, "hooks."+path), want)
	}
	test.Has(t, h.json(claudeSettings, "hooks.Notification.0.matcher"), "elicitation_dialog")
}

func TestMissingHooksAreFound(t *testing.T) {
	h := newHome(t)
	h.write(claudeSettings, "{")
	for _, host := range named("claude", "copilot") {
		test.Equal(t, "what "+host.Name+" lacks", Hooked(host, h.paths).Missing, []string{"any event"})
	}
	test.Has(t, h.install("codex", "copilot"), "type /hooks there")
	test.Equal(t, "what Copilot lacks after install", Hooked(named("copilot")[0], h.paths).Missing, nil)
	test.Equal(t, "whether the note is repeated", strings.Contains(h.install("codex"), "/hooks"), false)
	h.installWith(Options{TopicsOnly: true}, "copilot")
	test.Equal(t, "its hooks with topics only", h.read(".copilot/hooks/topicline.json"), "")
}

func TestAnOldClaudeCodeGetsNoHooks(t *testing.T) {
	for version, isTooOld := range map[string]bool{
		"2.1.213 (Claude Code)": true, "1.9.999": true, "2.0.300": true, "2.1.214 (Claude Code)": false, "Claude 3.0.0": false, "unknown": false,
	} {
		h := newHome(t)
		h.install()
		h.script("bin/claude", "echo '"+version+"'")
		said := h.install()
		test.Equal(t, version+": whether install warns", strings.Contains(said, "is older than 2.1.214"), isTooOld)
		test.Equal(t, version+": whether the hooks are gone", h.json(claudeSettings, "hooks") == "", isTooOld)
	}
}

func TestSettingsThatStopHooks(t *testing.T) {
	h := newHome(t)
	h.write(claudeSettings, `{"disableAllHooks":true}`)
	test.Equal(t, "the obstacle", HookObstacle(named()[0], h.path("managed"), paths.Paths{}),
		Obstacle{Reason: h.path(claudeSettings) + " sets disableAllHooks", Cure: "remove it there"})
	test.Equal(t, "the obstacle for Qwen", HookObstacle(named("qwen")[0], h.path("managed"), paths.Paths{}), Obstacle{})
}
