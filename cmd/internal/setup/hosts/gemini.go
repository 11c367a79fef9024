package hosts

import (
	"fmt"
	"path/filepath"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
)

func gemini(home string) Host {
	home = paths.Named("GEMINI_CLI_HOME", home)
	dir, policy := filepath.Join(home, ".gemini"), "# Written by `topicline install`, and removed by `topicline uninstall`.\n"
	for _, tool := range Tools {
		policy += fmt.Sprintf("\n[[rule]]\nmcpName = %q\ntoolName = %q\ndecision = \"allow\"\npriority = 100\n", ServerName, tool)
	}
	return Host{
		Title: "Gemini CLI", Program: "gemini", Folder: dir, Skills: sharedSkills(home),
		ServerFile: filepath.Join(dir, "settings.json"), Servers: "mcpServers", Entry: usualEntry, EnvKey: "env", FiltersEnv: true,
		Files: func(shellcmd.Hook) map[string]string {
			return map[string]string{filepath.Join(dir, "policies", "topicline.toml"): policy}
		},
		AllowedServers: "mcp.allowed", ExcludedServers: "mcp.excluded",
		Hooks: Hooks{
			// It has no asynchronous hooks, so it waits the few milliseconds that ours take.
			File: filepath.Join(dir, "settings.json"), Handler: `{"type": "command", "command": %s, "name": "topicline", "timeout": 5000}`,
			OnWindows: shellcmd.PowerShell,
		},
	}
}
