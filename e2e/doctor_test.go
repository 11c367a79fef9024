//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func TestDoctorNamesEachFault(t *testing.T) {
	file := func(name, text string) func(*box) {
		return func(b *box) { b.write(name, strings.ReplaceAll(text, "$PROJECT", b.dir)) }
	}
	edit := func(name, old, with string) func(*box) {
		return func(b *box) { b.replace(name, old, strings.ReplaceAll(with, "$PROJECT", b.dir)) }
	}
	server := func(body string) func(*box) {
		return func(b *box) {
			b.script("topicline-mcp", body)
			b.replace(".claude.json", prefix+"/bin", b.path("bin"))
		}
	}
	const local = "project/.claude/settings.local.json"
	for want, cause := range map[string]func(*box){
		"config .*ttl: 24 has no unit":    file("tl/config.toml", "ttl = 24"),
		"project file .*may not set this": file(projectFile, "margin = 1"),
		"poll .*poll.p.ok":                file("tl/config.toml", "poll.p = {command = 'true', every = '1h', ok = '('}"),
		"formatter .*has no options":      file("tl/config.toml", "formatter = {module = 'compact', options = {x = 1}}"),
		"git .*index file corrupt": func(b *box) {
			b.script("git", "echo index file corrupt >&2; exit 128")
			b.write("tl/config.toml", "line = ['changes']")
		},
		"hooks .*cannot be run":                  edit(settingsFile, "topicline hook", "moved/topicline hook"),
		"registry .*not a valid registry":        file(registryFile, "{"),
		"registry .*newer topicline":             file(registryFile, `{"version":2}`),
		"registry .*permission denied":           func(b *box) { *b = b.readOnly("tl") },
		"cache .*not a directory":                file("tl/cache", ""),
		"formatter .*no bundled formatter":       file("tl/config.toml", "formatter.module = 'x'"),
		"formatter .*unreachable":                func(b *box) { b.useModule(module{body: trap}.String()) },
		"settings .*settings.local.json:1:2":     file(local, "{,}"),
		"settings .*.claude.json:1:1":            file(".claude.json", "x"),
		"settings .*disableAllHooks":             file(local, `{"disableAllHooks":true}`),
		"status line .*sets no statusLine":       edit(settingsFile, "statusLine", "unused"),
		"status line .*has another status line":  edit(settingsFile, "topicline-statusline", "other"),
		"status line .*hides yours":              file("project/.claude/settings.json", mine),
		"status line .*cannot be run":            edit(settingsFile, prefix, "/moved"),
		"status line .*no flag --bsae":           edit(settingsFile, "statusline", "statusline --bsae x"),
		"status line .*--base-refresh: 5 has no": edit(settingsFile, "statusline", "statusline --base-refresh=5"),
		"refreshInterval .*only after the next":  edit(settingsFile, "refreshInterval", "unused"),
		"base line .*exit status 7.*no jq":       edit(settingsFile, "statusline", "statusline --base 'echo no jq >&2; exit 7'"),
		"permission .*not in permissions.allow":  edit(settingsFile, "publish_status", "other"),
		"permission .*permissions.deny":          file(local, `{"permissions":{"deny":["mcp__topicline"]}}`),
		"permission .*permissions.ask":           file(local, `{"permissions":{"ask":["mcp__topicline__*"]}}`),
		"permission .*deny .*publish_status":     file(local, `{"permissions":{"deny":["mcp__*"]}}`),
		"status line .*sub/.claude/settings.json has its own": func(b *box) {
			b.write("project/sub/.claude/settings.json", mine)
			b.dir += "/sub"
		},
		"registry .*1,000 topics": func(b *box) {
			var records []string
			for i := range 1000 {
				records = append(records, record(fmt.Sprint(i), "v", 0))
			}
			b.writeRegistry(records...)
		},
		"environment .*TOPICLINE_HOME":       func(b *box) { *b = b.with("TOPICLINE_HOME=" + b.path("other")) },
		"registration .*no MCP server named": file(".claude.json", "{}"),
		"registration .*is another program":  edit(".claude.json", "topicline-mcp", "other"),
		"registration .*disabled in this project": edit(".claude.json", "{",
			`{"projects":{"$PROJECT":{"disabledMcpServers":["topicline"]}},`),
		"fleet .*claude-code: .*exit status 4":           func(b *box) { b.script("claude", "exit 4") },
		"fleet .*apra-fleet: .*registry.json":            file(apraRegistry, "{"),
		"channel .*slack: the environment variable HOOK": file("tl/config.toml", "channels.slack.url_env = 'HOOK'"),
		"folder .*is not trusted":                        edit(".claude.json", "{", `{"projects":{"$PROJECT":{"hasTrustDialogAccepted":false}},`),
		"MCP server .*no such file":                      edit(".claude.json", prefix, "/moved"),
		"MCP server .*did not answer initialize":         server("exit 1"),
		"MCP server .*answered initialize with oops":     server("echo oops; cat >/dev/null"),
		"MCP server .*no tool publish_status":            server(`while read -r line; do echo '{"result":{}}'; done`),
	} {
		t.Run(want, func(t *testing.T) {
			b := newBox(t)
			b.ok("install")
			cause(&b)
			b.matches(b.fails("doctor"), "✗ "+want+".*\n( .*\n)* +fix: .")
		})
	}
}

func TestDoctorExplainsAHealthyLine(t *testing.T) {
	b := newBox(t).with("COLUMNS=34")
	b.write(settingsFile, mine)
	b.ok("install")
	b.writeRegistry(record("expired", "x", 30*time.Hour), record("empty", "", 0), record("crowded", "no room for this one", time.Hour))
	check(os.Mkdir(b.path("elsewhere"), 0o700))
	b.write("tl/config.toml", "ttl = 'never'")
	b.ok("publish", "theirs", "x", "--scope", "project", "--project", "../elsewhere")
	b.ok("publish", "long", "global")
	b.ok("publish", "long", "much too long for its size", "--scope", "project")
	b.write("tl/config.toml", "")
	before := b.read(registryFile)

	report := b.ok("doctor")
	b.lacks(report, "✗")
	b.contains(report, "✓ MCP server", "✓ base line", "line: much too long f… +1",
		"long is cut: it is 26 cells wide and its size is 16", "long is hidden: this project has its own",
		"theirs is hidden: it belongs to the project", "empty is hidden: it has no value",
		"crowded is hidden: no room in 28 cells", "expired is hidden: it expired")
	b.matches(report, `time: config [\d.]+ ms, registry [\d.]+ ms, formatter`)
	b.equal(b.read(registryFile), before)
}
