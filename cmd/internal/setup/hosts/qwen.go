package hosts

import (
	"os"
	"path/filepath"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
)

func qwen(home string) Host {
	dir := paths.Named("QWEN_HOME", home, ".qwen")
	settings := filepath.Join(dir, "settings.json")
	// On Windows it runs hooks in Git Bash if it was started there, and else in whatever ComSpec names.
	shell := shellcmd.CmdOrPowerShell
	if os.Getenv("MSYSTEM") != "" {
		shell = shellcmd.POSIX
	}
	return Host{
		Title: "Qwen Code", Program: "qwen", Folder: dir, Skills: sharedSkills(home),
		// Without alwaysLoadTools, the model has to search for the tool before it can call it.
		ServerFile: settings, Servers: "mcpServers", Entry: `{"command": %s, "args": [], "alwaysLoadTools": true}`, EnvKey: "env",
		SettingsFile: settings, StatusLine: "ui.statusLine", Allow: "permissions.allow",
		AllowedServers: "mcp.allowed", ExcludedServers: "mcp.excluded",
		LineSwitch: "respectUserColors", BuiltInLine: "preset", UsesCmd: true,
		Hooks: Hooks{File: settings, Handler: asyncHandler, OnWindows: shell},
	}
}
