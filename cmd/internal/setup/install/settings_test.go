package install

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/jsonedit"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/cmd/internal/window/hook"
	"github.com/topicline/topicline/internal/test"
)

var settingsSeeds = []string{
	"",
	" \n",
	"{}",
	"{ }\n",
	"{\n}",
	`{"a":1}`,
	"{\n\t\"model\": \"m\"\n}\n",
	"\uFEFF{\r\n    \"permissions\": {\r\n        \"allow\": [\r\n            \"Bash(ls)\"\r\n        ]\r\n    }\r\n}",
	`{"statusLine":{"type":"command","command":"echo mine && true","padding":1},"n":9007199254740993}`,
	`{"statusLine": {"command": "echo 'it'\\''s' \u0026\u0026 x\ny", "refreshInterval": 5} , "permissions": { "allow": [ ] }}`,
	`{"statusLine":null,"permissions":null}`,
	`{"statusLine":{ },"permissions":{"allow":null,"deny":[]}}`,
	`{"statusLine":{"padding":0}}`,
	`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"say topicline hook"}]}, "x"],"PostToolUse":[ ]}}`,
	`{"hooks":{"Stop":[{"hooks":[{"command":"topicline hook"},{"command":"A=1 /old/topicline hook \u0026\u0026 say done"}]}]}}`,
	"{\n  \"hooks\": { // mine\n  }\n}",
	`{"statusLine":{"type":"command","command":"topicline statusline --base x","refreshInterval":0}}`,
	`{"permissions":{"allow":["mcp__topicline__publish_status"]},"permissions":{"allow":[1,{}]}}`,
	"// mine\n{\n  \"a\": 1 // why\n  /* more */\n} // end",
	"{\n  \"ui\": { // none yet\n  },\n  \"permissions\": {\"allow\": [\"x\",],},\n}\n",
	`{"ui":{"statusLine":{"command":"a\r\nb"}},"mcpServers":{"topicline":{"command":["/old/topicline-mcp","-x"]}}}`,
}

// The second host has a nested status line, and its servers in the same file.
var fuzzedHosts = []hosts.Host{
	{StatusLine: "statusLine", Allow: "permissions.allow", Servers: "mcpServers", EnvKey: "env", Entry: `{"command": %s}`},
	{StatusLine: "ui.statusLine", Allow: "permissions.allow", Servers: "mcpServers", EnvKey: "env", Entry: `{"command": [%s]}`},
}

var oddPrograms = programs{
	statusline: "/it's here/topicline-statusline",
	cli:        "/it's here/topicline",
	variables:  map[string]string{"XDG_STATE_HOME": "/a b"},
}

func sessionOf(e *editor, h hosts.Host) session {
	claude, _ := hosts.Named(hosts.Claude)
	h.Hooks = claude.Hooks
	h.Hooks.Events = h.Hooks.Events[4:6]
	return session{Plan: &Plan{undoing: true}, host: h, changes: new(changes), hooks: e}
}

func installInto(e *editor, h hosts.Host) error {
	return errors.Join(installStatusLine(e, h, oddPrograms), allow(e, h, hosts.ServerName, hosts.PluginServer),
		installServer(jsonServers{h, e}, h, "/it's here/topicline-mcp", config.Config{}, true), sessionOf(e, h).installHooks(oddPrograms))
}

func FuzzSettings(f *testing.F) {
	for _, seed := range settingsSeeds {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, original string, nested bool) {
		h := fuzzedHosts[map[bool]int{true: 1}[nested]]
		var changes fileChanges
		open := func(text string) *editor {
			e, err := newEditor("settings.json", text, false, &changes)
			if err != nil {
				t.Fatalf("%q became %q: %v", original, text, err)
			}
			return e
		}
		e, err := newEditor("settings.json", original, false, &changes)
		if err != nil {
			return
		}
		command := func(e *editor) string { return jsonedit.Unquote(e.get(h.StatusLine + ".command")) }
		mine := command(e)
		if installInto(e, h) != nil {
			return
		}
		installed, _ := e.result()
		call, ours := shellcmd.POSIX.Find(command(open(installed)))
		if _, wasOurs := shellcmd.POSIX.Find(mine); !ours || call.Program != oddPrograms.statusline ||
			!wasOurs && strings.TrimSpace(mine) != "" && !strings.Contains(mine, "\r") && call.Flag("--base") != mine {
			t.Fatalf("%q became %q", original, installed)
		}
		e = open(installed)
		if installInto(e, h) != nil || len(e.done) > 0 {
			t.Fatalf("a second install of %q did %q", installed, e.done)
		}

		// The record is stored between the two commands.
		stored, _ := json.Marshal(changes)
		changes = fileChanges{}
		if err := json.Unmarshal(stored, &changes); err != nil {
			t.Fatal(err)
		}
		e = open(installed)
		sessionOf(e, h).uninstallHooks()
		uninstallServer(jsonServers{h, e})
		uninstallSettings(e, h)
		// A hook that looks like an install's goes, whoever wrote it.
		if back, _ := e.result(); back != original && !hadInstalledHook(original) {
			t.Fatalf("%q became %q, then %q", original, installed, back)
		}
	})
}

func TestEverySeedIsInstallable(t *testing.T) {
	for _, seed := range settingsSeeds {
		for _, h := range fuzzedHosts {
			e, err := newEditor("settings.json", seed, false, new(fileChanges))
			if err == nil {
				err = installInto(e, h)
			}
			if err != nil {
				t.Errorf("%q: %v", seed, err)
			}
		}
	}
}

func hadInstalledHook(settings string) bool {
	f := hookFile{editor: test.Must(newEditor("", settings, false, nil))}
	subscribed := sessionOf(f.editor, hosts.Host{}).host.Hooks.Events
	return slices.ContainsFunc(f.events(), func(event string) bool {
		isSubscribed := slices.ContainsFunc(subscribed, func(s hook.Subscription) bool { return s.Name == event })
		return slices.ContainsFunc(f.own(event), func(h ownHook) bool { return !isSubscribed || h.call.IsAsInstalled() })
	})
}
