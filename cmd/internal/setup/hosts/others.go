package hosts

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
)

const usualEntry = `{"command": %s, "args": []}`

// sharedSkills is the one folder of skills that all hosts but Claude Code read.
func sharedSkills(home string) string { return filepath.Join(home, ".agents", "skills") }

func codex(home string) Host {
	dir := paths.Named("CODEX_HOME", home, ".codex")
	return Host{
		Title: "Codex", Program: "codex", Folder: dir, Skills: sharedSkills(home),
		ServerFile: filepath.Join(dir, "config.toml"), Servers: "mcp_servers", FiltersEnv: true,
	}
}

func gemini(home string) Host {
	home = paths.Named("GEMINI_CLI_HOME", home)
	dir, policy := filepath.Join(home, ".gemini"), "# Written by `topicline install`, and removed by `topicline uninstall`.\n"
	for _, tool := range Tools {
		policy += fmt.Sprintf("\n[[rule]]\nmcpName = %q\ntoolName = %q\ndecision = \"allow\"\npriority = 100\n", ServerName, tool)
	}
	return Host{
		Title: "Gemini CLI", Program: "gemini", Folder: dir, Skills: sharedSkills(home),
		ServerFile: filepath.Join(dir, "settings.json"), Servers: "mcpServers", Entry: usualEntry, EnvKey: "env", FiltersEnv: true,
		Files: map[string]string{filepath.Join(dir, "policies", "topicline.toml"): policy},
	}
}

func qwen(home string) Host {
	dir := paths.Named("QWEN_HOME", home, ".qwen")
	settings := filepath.Join(dir, "settings.json")
	return Host{
		Title: "Qwen Code", Program: "qwen", Folder: dir, Skills: sharedSkills(home),
		ServerFile: settings, Servers: "mcpServers", Entry: usualEntry, EnvKey: "env",
		SettingsFile: settings, StatusLine: "ui.statusLine", Allow: "permissions.allow",
	}
}

func copilot(home string) Host {
	dir := paths.Named("COPILOT_HOME", home, ".copilot")
	return Host{
		Title: "Copilot CLI", Program: "copilot", Folder: dir, Skills: sharedSkills(home),
		ServerFile: filepath.Join(dir, "mcp-config.json"), Servers: "mcpServers", EnvKey: "env",
		Entry:        `{"type": "local", "command": %s, "args": [], "tools": ["*"]}`,
		SettingsFile: filepath.Join(dir, "settings.json"), StatusLine: "statusLine",
	}
}

func opencode(home string) Host {
	dir := filepath.Join(paths.Named("XDG_CONFIG_HOME", home, ".config"), "opencode")
	// It reads both files. The entry stays in the one that has it, also once the other appears.
	file := filepath.Join(dir, "opencode.json")
	if text, _ := files.ReadStored(file, 16*files.MiB); exists(file+"c") && !bytes.Contains(text, []byte(strconv.Quote(ServerName))) {
		file += "c"
	}
	return Host{
		Title: "opencode", Program: "opencode", Folder: dir, Skills: sharedSkills(home),
		ServerFile: file, Servers: "mcp", Entry: `{"type": "local", "command": [%s]}`, EnvKey: "environment",
	}
}

func cursor(home string) Host {
	dir := filepath.Join(home, ".cursor")
	h := Host{
		Title: "Cursor", Program: "cursor-agent", Folder: dir, Skills: sharedSkills(home),
		ServerFile: filepath.Join(dir, "mcp.json"), Servers: "mcpServers", Entry: usualEntry, EnvKey: "env",
	}
	// Only its command-line agent has a status line, and that writes this file itself.
	if settings := filepath.Join(dir, "cli-config.json"); exists(settings) {
		h.SettingsFile, h.StatusLine, h.NoInterval = settings, "statusLine", true
	}
	return h
}
