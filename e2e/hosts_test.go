//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"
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
	b.contains(b.ok("uninstall", "--host", "all"), "not set up in any host")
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

func TestSettingsThatWouldBreakOrBlockAHost(t *testing.T) {
	for _, c := range []struct{ host, file, text, install, doctor string }{
		{"codex", ".codex/config.toml", `mcp_servers = { docs = { command = "docs-mcp" } }`, "cannot be added to", ""},
		{
			"codex", ".codex/config.toml", "[mcp_servers.topicline]\ncommand = 'topicline-mcp'\nenabled = false", "enabled = false",
			"✗.*enabled = false",
		},
		{"codex", ".codex/config.toml", "a = " + strings.Repeat("[", 1<<20), "nested deeper", ""},
		{"gemini", ".gemini/settings.json", `{"mcp": {"allowed": ["docs"]}}`, "mcp.allowed", "✗.*mcp.allowed"},
		{"gemini", ".gemini/settings.json", strings.Repeat("[", 1<<20), "nested deeper", ""},
		{"qwen", ".qwen/settings.json", `{"ui": {"statusLine": {"type": "preset"}}}`, "a status line of its own", "!.*its own preset line"},
		{"cursor", "xdg/cursor/cli-config.json", "{}", "set the status line", "✓ status line"},
	} {
		b := newBox(t)
		b = b.with("XDG_CONFIG_HOME=" + b.path("xdg"))
		b.write(c.file, c.text)
		r := b.try("install", "--host", c.host)
		b.contains(r.stdout+r.stderr, c.install)
		b.equal(r.code != 0, c.doctor == "")
		b.matches(b.try("doctor").stdout, c.doctor)
		b.try("uninstall", "--host", c.host)
		b.equal(b.read(c.file), c.text)
	}
}

func TestSixInstallsAtOnceAreAllUndone(t *testing.T) {
	b := newBox(t)
	before := b.hostTree()
	for _, verb := range []string{"install", "uninstall"} {
		var all sync.WaitGroup
		for host := range hostFiles {
			all.Go(func() {
				if r := b.try(verb, "--host", host); r.code != 0 {
					t.Error(r.stderr)
				}
			})
		}
		all.Wait()
		if verb == "install" {
			b.contains(b.hostTree(), `"HTTPS_PROXY"`, `"respectUserColors": true`, "hook --host gemini", "--permit", `"--host","opencode"`)
		}
	}
	b.equal(b.hostTree(), before)
}
