package hosts

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/test"
)

// throughPlugin returns what the plugin tells the hook of some of opencode's events.
func throughPlugin(t *testing.T, events string) string {
	t.Helper()
	script := filepath.Join(t.TempDir(), "plugin.mjs")
	plugin := strings.Replace(opencodePlugin, `import {spawn} from "node:child_process";`, "", 1)
	test.Write(script, plugin+string(test.Must(os.ReadFile("testdata/replay.mjs"))))
	node := exec.Command(test.Optional(t, "node"), script)
	node.Stdin = strings.NewReader(events)
	out, err := node.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

// The hook's own tests follow the window through that second file.
func TestThePluginPassesOnWhatOpencodeReallySends(t *testing.T) {
	got := throughPlugin(t, string(test.Must(os.ReadFile("testdata/opencode-events.jsonl"))))
	test.Equal(t, "what the hook is told", got, string(test.Must(os.ReadFile("../../window/hook/testdata/opencode.jsonl"))))
}

func TestThePluginMergesTheSessionsOfAWindow(t *testing.T) {
	prompt := func(session string) string {
		return fmt.Sprintf(`{"event":"chat.message","input":[{"sessionID":%q},{"parts":[{}]}]}`, session)
	}
	event := func(kind, session, more string) string {
		return fmt.Sprintf(`{"event":"event","input":{"type":%q,"properties":{"sessionID":%q%s}}}`, kind, session, more)
	}
	idle := func(session string) string { return event("session.idle", session, "") }
	for name, c := range map[string]struct {
		events []string
		want   string
	}{
		"an error outlasts the other session's end": {
			[]string{prompt("a"), prompt("b"), event("session.error", "a", `,"error":{"name":"APIError"}`), idle("a"), idle("b")},
			"UserPromptSubmit UserPromptSubmit UserPromptSubmit Stop StopFailure",
		},
		"one session's end leaves the other's dialog open": {
			[]string{prompt("a"), prompt("b"), event("permission.asked", "b", `,"id":"1"`), idle("a")},
			"UserPromptSubmit UserPromptSubmit PermissionRequest Stop UserPromptSubmit",
		},
		"Esc closes the session's own dialog": {
			[]string{
				prompt("a"), event("permission.asked", "a", `,"id":"1"`), event("session.error", "a", `,"error":{"name":"MessageAbortedError"}`),
			},
			"UserPromptSubmit PermissionRequest PostToolUse Interrupt",
		},
		"an overflow that is not compacted is an error": {
			[]string{prompt("a"), event("session.error", "a", `,"error":{"name":"ContextOverflowError"}`), idle("a")},
			"UserPromptSubmit StopFailure",
		},
	} {
		var told []string
		for line := range strings.Lines(throughPlugin(t, `{"event":"load","input":{}}`+"\n"+strings.Join(c.events, "\n"))) {
			told = append(told, gjson.Get(line, "event").Str)
		}
		test.Equal(t, name, strings.Join(told, " "), "SessionStart "+c.want)
	}
}
