//go:build unix

package install

import (
	"os"
	"strings"
	"testing"

	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

const noteSkill = ".claude/skills/status-note/SKILL.md"

// filesInUse has each host's files as a person might keep them.
var filesInUse = map[string]map[string]string{
	"claude":   {claudeSettings: ownLine, ".claude.json": "{\n  \"mcpServers\": {}\n}"},
	"codex":    {".codex/config.toml": "# mine\r\nmodel = 'x'\r\n\r\n[mcp_servers.other] # keep\r\ncommand = 'other'"},
	"gemini":   {".gemini/settings.json": "{\n\t// mine\n\t\"mcpServers\": {\"other\": {\"command\": \"other\"}}\n}"},
	"qwen":     {".qwen/settings.json": "{\n  \"ui\": {\"statusLine\": {\"command\": \"echo mine\", \"refreshInterval\": 3}}\n}\n"},
	"copilot":  {".copilot/mcp-config.json": " \n", ".copilot/settings.json": "// mine\n{\"theme\": \"dark\"}\n"},
	"opencode": {".config/opencode/opencode.jsonc": "{\n  /* mine */\n  \"theme\": \"x\",\n}\n"},
	"cursor":   {".cursor/mcp.json": "\uFEFF{}", ".cursor/cli-config.json": "{\"version\": 1}\n"},
}

func (h *home) server(host string) Server {
	server, _, err := ReadServer(named(host)[0])
	test.Check(err)
	return server
}

func TestEveryHostFollowsTheFlagsAndIsPutBack(t *testing.T) {
	for host, inUse := range filesInUse {
		for kind, start := range map[string]map[string]string{"fresh": nil, "in use": inUse} {
			t.Run(host+" "+kind, func(t *testing.T) {
				h := newHome(t)
				for name, text := range start {
					h.write(name, text)
				}
				before := h.tree()
				test.Equal(t, "whether it is set up before", IsSetUp(named(host)[0], h.paths), false)
				test.Has(t, h.installWith(Options{TopicsOnly: true}, host), "register the MCP server /new/topicline-mcp --topics-only")
				test.Equal(t, "the arguments with topics only", h.server(host).Args, []string{"--topics-only"})

				h.programsIn("/moved")
				test.Has(t, h.install(host), "copy the skill pm")
				test.Equal(t, "the server", h.server(host).Command, "/moved/topicline-mcp")
				test.Equal(t, "its arguments", h.server(host).Args, nil)
				test.Equal(t, "whether it is set up", IsSetUp(named(host)[0], h.paths), true)
				test.Equal(t, "the steps of a second install", test.Must(h.programs.install(named(host), h.paths, Options{})).Steps, nil)

				test.Has(t, h.uninstall(host), "remove the MCP server")
				test.Equal(t, "the home after uninstall", h.tree(), before)
			})
		}
	}
}

func TestAServerGetsTheVariablesThatItsHostWouldHoldBack(t *testing.T) {
	for host, isPassed := range map[string]bool{"codex": true, "gemini": true, "qwen": false} {
		h := newHome(t)
		h.install(host)
		t.Setenv("XDG_CACHE_HOME", "/my cache")
		h.write(userConfig, "channels.slack.url_env = 'HOOK'")
		h.install(host)
		test.Equal(t, host+"'s variables", h.server(host).Env, map[string]string{"XDG_CACHE_HOME": "/my cache"})
		test.Equal(t, "whether "+host+" passes the secret", strings.Contains(strings.Join(h.server(host).Passed, " "), "HOOK"), isPassed)
		test.Equal(t, "the steps of another install", test.Must(h.programs.install(named(host), h.paths, Options{})).Steps, nil)
	}
}

func TestAServerThatWasThereComesBack(t *testing.T) {
	for host, c := range map[string]struct{ file, text string }{
		"codex":  {".codex/config.toml", "[mcp_servers.topicline]\ncommand = '/old/topicline-mcp' # mine\nargs = ['-x']\n"},
		"gemini": {".gemini/settings.json", `{"mcpServers":{"topicline":{"command":"/old/topicline-mcp","args":["-x"]}}}`},
	} {
		h := newHome(t)
		t.Setenv("XDG_CACHE_HOME", "/my cache")
		h.write(c.file, c.text)
		test.Equal(t, "whether it counts as set up", IsSetUp(named(host)[0], h.paths), true)
		h.installWith(Options{TopicsOnly: true}, host)
		test.Equal(t, host+"'s arguments", h.server(host).Args, []string{"-x", "--topics-only"})
		test.Has(t, h.uninstall(host), "put back the MCP server's earlier entry")
		test.Equal(t, c.file, h.read(c.file), c.text)
	}
}

func TestInstallNamesWhatBlocksIt(t *testing.T) {
	const gemini = ".gemini/settings.json"
	for _, c := range []struct{ host, file, text, note, refusal string }{
		{"gemini", gemini, `{"mcp":{"allowed":["docs"]}}`, "until you change mcp.allowed", ""},
		{"gemini", gemini, `{"mcp":{"excluded":["topicline"]}}`, "until you change mcp.excluded", ""},
		{"gemini", gemini, `{"mcp":{"allowed":["topicline"],"excluded":["docs"]}}`, "", ""},
		{"gemini", gemini, `{"mcp":{"allowed":[]}}`, "", ""},
		{"gemini", gemini, `{"mcpServers":{"topicline":{"command":"topicline-mcp","enabled":false}}}`, "until you change mcpServers", ""},
		{"codex", ".codex/config.toml", "[mcp_servers.topicline]\ncommand = 'topicline-mcp'\nenabled = false", "until you change enabled", ""},
		{"qwen", ".qwen/settings.json", `{"ui":{"statusLine":{"type":"preset"}}}`, "a status line of its own", ""},
		{"gemini", gemini, `{"mcpServers":{"topicline":{"command":"other"}}}`, "", "another MCP server named topicline"},
		{"gemini", gemini, `{"hooks":[]}`, "", "hooks must look like {…}"},
		{"codex", ".codex/config.toml", "mcp_servers = {}", "", "cannot be added to"},
		{"codex", ".codex/config.toml", "]", "", "config.toml:1:1"},
		{"codex", ".codex/hooks.json", "]", "", "hooks.json:1:1"},
		{"claude", claudeSettings, `{"statusLine":{"type":"static"}}`, "", `only a "command"`},
		{"claude", claudeSettings, `{"statusLine":{"command":"a\u0000"}}`, "", "no command line can hold"},
		{"claude", recordName, `{"version":2}`, "", "written by a newer topicline"},
		{"claude", recordName, `{"version":1,"homes":null}`, "", "is damaged"},
	} {
		h := newHome(t)
		h.write(c.file, c.text)
		if c.refusal != "" {
			test.Has(t, h.refusal(Options{}, c.host), c.refusal)
			continue
		}
		said := h.install(c.host)
		test.Has(t, said, c.note)
		test.Equal(t, "whether "+c.text+" blocks the server", strings.Contains(said, "until you"), strings.HasPrefix(c.note, "until you"))
	}
}

func TestTheStatusLineIsKeptAsTheBase(t *testing.T) {
	const ours = "/new/topicline-statusline"
	for _, c := range []struct{ before, command, interval string }{
		{`"command":"a b"`, ours + " --base 'a b'", "1"},
		{`"command":"a","refreshInterval":1`, ours + " --base a --base-refresh 1s", "1"},
		{`"command":"a","refreshInterval":9.5`, ours + " --base a --base-refresh 9.5s", "1"},
		{`"command":"a","refreshInterval":10`, ours + " --base a", "1"},
		{`"command":"/old/topicline statusline --base a","refreshInterval":5`, ours + " --base a", "5"},
		{`"command":"/old/topicline-statusline","refreshInterval":0.5`, ours, "1"},
	} {
		h := newHome(t)
		settings := `{"statusLine":{` + c.before + `}}`
		h.write(claudeSettings, settings)
		said := h.install()
		test.Equal(t, "the command after "+c.before, h.json(claudeSettings, "statusLine.command"), c.command)
		test.Equal(t, "its interval", h.json(claudeSettings, "statusLine.refreshInterval"), c.interval)
		isChanged := !strings.HasSuffix(c.before, `Interval":`+c.interval)
		test.Equal(t, "whether install tells of the interval", strings.Contains(said, "refreshInterval"), isChanged)
		said = h.uninstall()
		test.Has(t, said, "set the status line back to")
		test.Equal(t, "whether uninstall does", strings.Contains(said, "refreshInterval"), isChanged)
		test.Equal(t, "the settings after uninstall", h.read(claudeSettings), settings)
	}
}

func TestTheLineKeepsItsSpellingOnlyWhereThatLeadsHere(t *testing.T) {
	h := newHome(t)
	h.script("bin/topicline", "")
	h.script("bin/topicline-statusline", "")
	h.programsIn(h.path("bin"))
	h.programs.variables = map[string]string{"XDG_STATE_HOME": "/s", "TOPICLINE_HOME": "/t"}
	for before, want := range map[string]string{
		"~/bin/topicline statusline": "~/bin/topicline-statusline",
		"~/old/topicline statusline": h.programs.statusline + " --env 'XDG_STATE_HOME=/s'",
		h.programs.statusline:        h.programs.statusline + " --env 'XDG_STATE_HOME=/s'",
	} {
		h.write(claudeSettings, `{"statusLine":{"command":"`+before+`"}}`)
		h.install()
		test.Equal(t, "the command after "+before, h.json(claudeSettings, "statusLine.command"), want)
	}
}

func TestUninstallKeepsWhatHasChangedInTheLine(t *testing.T) {
	for _, c := range []struct{ old, with, want string }{
		{"echo mine", "echo newer", `{"type":"command","command":"echo newer"}`},
		{`mine'`, `mine'; echo more`, `{"type":"command","command":"echo mine; echo more"}`},
		{`"refreshInterval":1`, `"refreshInterval":3`, `{"type":"command","command":"echo mine","refreshInterval":3}`},
		{"/new/topicline-statusline --base 'echo mine'", "other", `{"type":"command","command":"other","refreshInterval":1}`},
	} {
		h := newHome(t)
		h.write(claudeSettings, ownLine)
		h.install()
		h.replace(claudeSettings, c.old, c.with)
		h.uninstall()
		test.Equal(t, "the line after the change to "+c.with, h.json(claudeSettings, "statusLine"), c.want)
	}
}

func TestUninstallRecognisesItsWorkWithoutARecord(t *testing.T) {
	h := newHome(t)
	for _, name := range []string{"topicline", "topicline-mcp", "topicline-statusline"} {
		h.script("bin/"+name, "")
	}
	h.programsIn(h.path("bin"))
	h.write(claudeSettings, ownLine)
	h.install("claude", "qwen", "copilot", "codex")
	test.Check(os.Remove(h.path(recordName)))
	h.uninstall("claude", "qwen", "copilot", "codex")
	for name, want := range map[string]string{
		claudeSettings: ownLine, noteSkill: "", ".qwen/settings.json": `{"mcpServers":{}}`, ".codex/config.toml": "", ".codex/hooks.json": "{}",
		".copilot/hooks/topicline.json": "", ".copilot/hooks/topicline-permission.json": "",
	} {
		withoutSpace := func(text string) string { return strings.Join(strings.Fields(text), "") }
		test.Equal(t, name, withoutSpace(h.read(name)), withoutSpace(want))
	}
}

func TestSkillsAndFilesAreUpdatedUnlessTheyAreTheUsers(t *testing.T) {
	for _, name := range []string{noteSkill, ".copilot/hooks/topicline.json"} {
		h := newHome(t)
		h.install("claude", "copilot")
		current := h.read(name)
		h.replace(recordName, files.SHA256([]byte(current)), files.SHA256([]byte("earlier")))
		h.write(name, "earlier")
		h.install("claude", "copilot")
		test.Equal(t, name+" of an earlier release", h.read(name), current)

		h.write(name, "edited")
		h.install("claude", "copilot")
		test.Has(t, h.uninstall("claude", "copilot"), "so it stays")
		h.install("claude", "copilot")
		test.Equal(t, name+" once it is edited", h.read(name), "edited")
	}
}

func TestThePluginTakesOverTheServerAndTheSkills(t *testing.T) {
	h := newHome(t)
	h.write(claudeSettings, `{"enabledPlugins":{"other@x":true,"topicline@x":false}}`)
	h.install()
	claude := named()[0]
	test.Equal(t, "whether the skills are copied", HasCopiedSkills(claude, h.paths), true)
	h.replace(claudeSettings, "false", "true")
	test.Has(t, h.install(), "cannot find topicline-mcp on PATH", "remove the skill")
	test.Equal(t, "whether they still are", HasCopiedSkills(claude, h.paths), false)
	test.Equal(t, "the server while PATH lacks it", h.server("claude").Command, "/new/topicline-mcp")
	h.script("bin/topicline-mcp", "")
	test.Has(t, h.install(), "The plugin gives the MCP server", "stop allowing mcp__topicline__")
	test.Equal(t, "the server", h.server("claude").Command, "")
	test.Equal(t, "the first rule", h.json(claudeSettings, "permissions.allow.0"), hosts.Rules(hosts.PluginServer)[0])
}

func TestClaudeCodeRegistersTheServerItself(t *testing.T) {
	h := newHome(t)
	h.script("bin/claude", `[ "$1" = mcp ] && echo "$@" >>"$HOME/calls"`)
	const state = `{"mcpServers":{"topicline":{"command":"/old/topicline-mcp","args":["-x"],"env":{"A":"b"}}}}`
	h.write(".claude.json", state)
	test.Has(t, h.install(), "through `claude mcp`")
	test.Equal(t, "its file", h.read(".claude.json"), state)
	test.Equal(t, "the calls", h.read("calls"), "mcp remove --scope user topicline\n"+
		"mcp add --scope user topicline --env A=b -- /new/topicline-mcp -x\n")
}

func TestAFailedStepUndoesTheOthers(t *testing.T) {
	h := homeWithPackage(t)
	h.write(claudeSettings, ownLine)
	h.script("bin/claude", "echo policy says no; exit 3")
	before := h.tree()
	test.Has(t, test.Must(h.programs.install(named(), h.paths, Options{})).Apply(), "nothing was changed", "policy says no")
	test.Equal(t, "the home", h.tree(), before)
	test.Equal(t, "the record", h.read(recordName), "")
}

func TestAPlanIsMadeAgainFromTheFilesAsTheyAreThen(t *testing.T) {
	h := newHome(t)
	plan := test.Must(h.programs.install(named(), h.paths, Options{}))
	test.Equal(t, "the home after planning", h.tree(), nil)
	h.write(claudeSettings, "{")
	test.Has(t, plan.Apply(), "nothing was changed", "settings.json:1:")
}

func TestAReadOnlyFileGetsTheChangesByHandWithoutItsSecrets(t *testing.T) {
	h := newHome(t)
	h.write(claudeSettings, `{"key":"SECRET","permissions":{"allow":["SECRET"]}}`)
	test.Check(os.Chmod(h.path(claudeSettings), 0o400))
	refusal := h.refusal(Options{TopicsOnly: true}, "claude", "codex").Error()
	test.Has(t, refusal, "is read-only", `{"statusLine":{"type":"command","command":"/new/topicline-statusline","refreshInterval":1},`+
		`"permissions":{"allow":["mcp__topicline__publish_status","mcp__topicline__fleet_status"]}}`,
		"[mcp_servers.topicline]\ncommand = \"/new/topicline-mcp\"")
	test.Equal(t, "whether it shows a secret", strings.Contains(refusal, "SECRET"), false)
}
