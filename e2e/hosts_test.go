//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// hostFiles has each host's files as a person might keep them.
var hostFiles = map[string]map[string]string{
	"codex":  {".codex/config.toml": "# mine\r\nmodel = 'x'\r\n\r\n[mcp_servers.other] # keep\r\ncommand = 'other'"},
	"gemini": {".gemini/settings.json": "{\n\t// mine\n\t\"mcpServers\": {\"other\": {\"command\": \"other\"}}\n}"},
	"qwen":   {".qwen/settings.json": "{\n  // mine\n  \"ui\": {\"statusLine\": {\"type\": \"command\", \"command\": \"echo mine\"}}\n}\n"},
	"copilot": {
		".copilot/mcp-config.json": "{\"mcpServers\": {}}\n",
		".copilot/settings.json":   "// mine\n{\"theme\": \"dark\"}\n",
	},
	"opencode": {".config/opencode/opencode.jsonc": "{\n  /* mine */\n  \"theme\": \"x\",\n}\n"},
	"cursor":   {".cursor/mcp.json": "\uFEFF{}", ".cursor/cli-config.json": "{\"version\": 1}\n"},
}

// hostTree has every file and folder in the home, except topicline's own.
func (b box) hostTree() string {
	var tree strings.Builder
	check(fs.WalkDir(os.DirFS(b.home), ".", func(name string, _ fs.DirEntry, err error) error {
		if name == "tl" {
			return fs.SkipDir
		}
		fmt.Fprintf(&tree, "%s: %s\n", name, b.read(name))
		return err
	}))
	return tree.String()
}

func TestEveryHostIsSetUpAndPutBack(t *testing.T) {
	for host, own := range hostFiles {
		for kind, start := range map[string]map[string]string{"fresh": nil, "in use": own} {
			t.Run(host+" "+kind, func(t *testing.T) {
				b := newBox(t)
				b.write("tl/config.toml", "channels.slack.url_env = 'SLACK_WEBHOOK_URL'")
				b = b.with("SLACK_WEBHOOK_URL=https://hook.invalid/hush")
				for name, text := range start {
					b.write(name, text)
				}
				before, said := b.hostTree(), b.ok("install", "--host", host)
				installed := b.hostTree()
				b.contains(installed, prefix+"/bin/topicline-mcp", ".agents/skills/pm/SKILL.md: ---")
				b.lacks(installed, "hush", ".claude")
				b.equal(strings.Count(installed, " mine"), strings.Count(before, " mine"))
				hasLine := host == "qwen" || host == "copilot" || host == "cursor" && start != nil
				b.equal(strings.Contains(installed, "topicline-statusline"), hasLine)
				b.equal(strings.Contains(said, "tmux") && strings.Contains(said, "topicline board"), !hasLine)
				b.equal(strings.Contains(installed, "SLACK_WEBHOOK_URL"), host == "codex" || host == "gemini")
				b.contains(b.ok("install", "--host", host), "Nothing to change")
				b.contains(b.ok("doctor"), "offers publish_status")
				b.ok("uninstall", "--host", host)
				b.equal(b.hostTree(), before)

				for name, text := range start {
					b.write(name, text+"\n]")
					broken := b.hostTree()
					b.matches(b.fails("install", "--host", host), regexp.QuoteMeta(name)+`:\d+:\d+`)
					b.equal(b.hostTree(), broken)
					b.write(name, text)
				}
			})
		}
	}
}

func TestAllHostsAreThoseThatArePresent(t *testing.T) {
	b := newBox(t)
	b.contains(b.ok("install", "--host", "all"), "No host was found")
	b.contains(b.fails("install", "--host", "codx"), `"codex"?`)
	b.write(".codex/config.toml", "")
	b.script("opencode", "exit 1")
	before := b.hostTree()
	b.ok("install", "--host", "all")
	b.lacks(b.hostTree(), ".claude", ".gemini")
	b.contains(b.ok("doctor"), "Codex", "opencode")
	b.ok("uninstall", "--host", "codex")
	b.contains(b.hostTree(), "skills/pm/SKILL.md")
	b.ok("uninstall", "--host", "all")
	b.equal(b.hostTree(), before)
}

func TestThePluginAndInstallDoubleNothing(t *testing.T) {
	b := newBox(t)
	var plugin struct {
		Version    string
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	check(json.Unmarshal(must(os.ReadFile("../.claude-plugin/plugin.json")), &plugin))
	b.contains(b.ok("--version"), " "+plugin.Version)
	pluginOffersTools := func() bool {
		server := plugin.MCPServers["topicline"]
		listed := b.succeeded(b.exec(strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`+"\n"), server.Command, server.Args...))
		b.contains(listed, `"tools":[`)
		return strings.Contains(listed, "publish_status")
	}
	b.ok("install")
	b.write(
		".claude/settings.json",
		strings.Replace(b.read(".claude/settings.json"), "{", `{"enabledPlugins": {"topicline@topicline": true},`, 1),
	)
	b.equal(pluginOffersTools(), false)
	b.contains(b.ok("doctor"), "the skills come from both")

	b.ok("install")
	b.equal(pluginOffersTools(), true)
	b.lacks(b.hostTree(), "SKILL.md", "topicline-mcp", "mcp__topicline__")
	b.contains(b.read(".claude/settings.json"), "topicline-statusline", "mcp__plugin_topicline_topicline__publish_status")
	b.contains(b.ok("doctor"), "the plugin gives the MCP server")
	b.contains(b.ok("install"), "Nothing to change")
	b.ok("uninstall")
	b.lacks(b.read(".claude/settings.json"), "statusLine", "mcp__")
}
