package hosts

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/repo"
)

// Claude is the name of the default host.
const Claude = "claude"

// PluginServer is the server's name in Claude Code when it comes from the plugin.
const PluginServer = "plugin_topicline_topicline"

func claude(home string) Host {
	dir := ClaudeFolder()
	return Host{
		Title: "Claude Code", Program: "claude", Folder: dir, Strict: true,
		ServerFile: filepath.Join(folder("CLAUDE_CONFIG_DIR", home), ".claude.json"), Servers: "mcpServers", RewritesServerFile: true,
		Entry: `{"type": "stdio", "command": %s, "args": []}`, EnvKey: "env",
		SettingsFile: filepath.Join(dir, "settings.json"), StatusLine: "statusLine", Allow: "permissions.allow",
		Skills: filepath.Join(dir, "skills"),
	}
}

// ClaudeFolder holds Claude Code's settings, skills and sessions.
func ClaudeFolder() string {
	home, _ := os.UserHomeDir()
	return folder("CLAUDE_CONFIG_DIR", home, ".claude")
}

// ClaudeSettings lists the settings files that Claude Code reads when it starts
// in p's folder, the strongest first. Those in ClaudeManagedFolder beat them all.
func ClaudeSettings(p paths.Paths) []string {
	user := filepath.Join(ClaudeFolder(), "settings.json")
	if p.Folder == "" {
		return []string{user}
	}
	return slices.Compact([]string{
		filepath.Join(cmp.Or(repo.Find(p.Project).MainCheckout(), p.Folder), ".claude", "settings.local.json"),
		filepath.Join(p.Folder, ".claude", "settings.json"), user,
	})
}

// ClaudeManagedFolder has an organisation's settings.
func ClaudeManagedFolder() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	default:
		return "/etc/claude-code"
	}
}
