//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/test"
)

// The test's own process stands for the background server, which runs the hooks, the MCP servers and the commands of all sessions.
func TestEachSessionOfCodexIsAWindow(t *testing.T) {
	b := newBox(t)
	b.write("tl/config.toml", "fleet.sources = ['codex']")
	tell := func(session, event, fields string) {
		input := fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"cwd":%q%s}`, event, session, b.dir, fields)
		b.succeeded(b.exec(strings.NewReader(input), "topicline", "hook", "--host", "codex"))
	}
	values := func(b box, args ...string) string {
		return gjson.Get(b.ok(append([]string{"list", "--json"}, args...)...), `#(topic=="step")#.value`).Raw
	}
	tell("a", "Stop", `,"last_assistant_message":"Postgres or SQLite?"`)
	tell("b", "Stop", `,"last_assistant_message":"It is done."`)
	test.Equal(t, "the windows", b.members(), `[["codex","question","Postgres or SQLite?"],["codex","finished","It is done."]]`)

	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"publish_status",` +
		`"_meta":{"sessionId":"a","x-codex-turn-metadata":{}},"arguments":{"topic":"step","value":"of a","scope":"window"}}}` + "\n"
	b.succeeded(b.exec(strings.NewReader(call), "topicline-mcp"))
	inA, inB := b.with("CODEX_SESSION_ID=a"), b.with("CODEX_SESSION_ID=b")
	inB.ok("publish", "step", "of b", "--scope", "window")
	test.Equal(t, "the topics in a", values(inA), `["of a"]`)
	test.Equal(t, "the topics in b", values(inB), `["of b"]`)

	tell("a", "SessionEnd", "")
	test.Equal(t, "the windows once a has ended", b.members(), `[["codex","finished","It is done."]]`)
	test.Equal(t, "the topics once a has ended", values(b, "--all"), `["of b"]`)
}

func TestInstallAndDoctorNameTheCureForCodexsPanesUntilItIsTaken(t *testing.T) {
	b := newBox(t)
	b.contains(b.ok("install", "--host", "codex"), "--no-daemon")
	b.contains(b.try("doctor").stdout, "--no-daemon")
	b.write(".codex/config.toml", "features.daemon_auto_start = false\n"+b.read(".codex/config.toml"))
	b.lacks(b.try("doctor").stdout, "--no-daemon")
}
