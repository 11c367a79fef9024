package hosts

import (
	"path/filepath"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/cmd/internal/window/hook"
)

// Claude is the name of the default host.
const Claude = "claude"

// PluginServer is the server's name in Claude Code when it comes from the plugin.
const PluginServer = "plugin_topicline_topicline"

func claude(home string) Host {
	dir := paths.ClaudeFolder()
	return Host{
		Title: "Claude Code", Program: "claude", Folder: dir, Strict: true,
		ServerFile: filepath.Join(paths.Named("CLAUDE_CONFIG_DIR", home), ".claude.json"), Servers: "mcpServers", RewritesServerFile: true,
		Entry: `{"type": "stdio", "command": %s, "args": []}`, EnvKey: "env",
		SettingsFile: filepath.Join(dir, "settings.json"), StatusLine: "statusLine", Allow: "permissions.allow",
		Skills: filepath.Join(dir, "skills"),
		Hooks: Hooks{
			File: filepath.Join(dir, "settings.json"), Handler: asyncHandler, OnWindows: shellcmd.Current(),
			Dialect: hook.Dialect{Source: config.ClaudeCode},
		},
	}
}
