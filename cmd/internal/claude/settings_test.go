package claude

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/topicline/topicline/cmd/internal/jsonedit"
)

var settingsSeeds = []string{
	"", " \n", "{}", "{ }\n", "{\n}", `{"a":1}`, "{\n\t\"model\": \"m\"\n}\n",
	"\uFEFF{\r\n    \"permissions\": {\r\n        \"allow\": [\r\n            \"Bash(ls)\"\r\n        ]\r\n    }\r\n}",
	`{"statusLine":{"type":"command","command":"echo mine && true","padding":1},"n":9007199254740993}`,
	`{"statusLine": {"command": "echo 'it'\\''s' \u0026\u0026 x\ny", "refreshInterval": 5} , "permissions": { "allow": [ ] }}`,
	`{"statusLine":null,"permissions":null}`, `{"statusLine":{ },"permissions":{"allow":null,"deny":[]}}`, `{"statusLine":{"padding":0}}`,
	`{"statusLine":{"type":"command","command":"topicline statusline --base x","refreshInterval":0}}`,
	`{"permissions":{"allow":["mcp__topicline__publish_status"]},"permissions":{"allow":[1,{}]}}`,
}

func FuzzSettings(f *testing.F) {
	for _, seed := range settingsSeeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, original string) {
		var changes fileChanges
		open := func(text string) *editor {
			e, err := newEditor("settings.json", text, &changes)
			if err != nil {
				t.Fatalf("%q became %q: %v", original, text, err)
			}
			return e
		}
		e, err := newEditor("settings.json", original, &changes)
		if err != nil {
			return
		}
		mine := jsonedit.Unquote(e.get(commandPlace))
		const program = "/it's here/topicline"
		if _, err := installSettings(e, program); err != nil {
			return
		}
		installed, _ := e.result()
		command, ours := ParseStatusCommand(jsonedit.Unquote(open(installed).get(commandPlace)))
		if _, wasOurs := ParseStatusCommand(mine); !ours || command.Program != program ||
			!wasOurs && strings.TrimSpace(mine) != "" && command.Flag("--base") != mine {
			t.Fatalf("%q became %q", original, installed)
		}
		if done, err := installSettings(open(installed), program); err != nil || len(done) > 0 {
			t.Fatalf("a second install of %q did %q, %v", installed, done, err)
		}

		// The record is stored between the two commands.
		stored, _ := json.Marshal(changes)
		changes = fileChanges{}
		if err := json.Unmarshal(stored, &changes); err != nil {
			t.Fatal(err)
		}
		e = open(installed)
		uninstallSettings(e)
		if back, _ := e.result(); back != original {
			t.Fatalf("%q became %q, then %q", original, installed, back)
		}
	})
}

func TestEverySeedIsInstallable(t *testing.T) {
	for _, seed := range settingsSeeds {
		e, err := newEditor("settings.json", seed, new(fileChanges))
		if err == nil {
			_, err = installSettings(e, "/bin/topicline")
		}
		if err != nil {
			t.Errorf("%q: %v", seed, err)
		}
	}
}
