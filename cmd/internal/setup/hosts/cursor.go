package hosts

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

func cursor(home string) Host {
	dir := filepath.Join(home, ".cursor")
	h := Host{
		Title: "Cursor", Program: "cursor-agent", Folder: dir, Skills: sharedSkills(home),
		ServerFile: filepath.Join(dir, "mcp.json"), Servers: "mcpServers", Entry: usualEntry, EnvKey: "env",
	}
	// Only its command-line agent has a status line, and that writes this file itself.
	folders := []string{os.Getenv("CURSOR_CONFIG_DIR"), dir}
	if base := os.Getenv("XDG_CONFIG_HOME"); base != "" && runtime.GOOS == "linux" {
		folders = slices.Insert(folders, 1, filepath.Join(base, "cursor"))
	}
	for _, folder := range folders {
		if settings, _ := filepath.Abs(filepath.Join(folder, "cli-config.json")); folder != "" && exists(settings) {
			h.SettingsFile, h.StatusLine, h.NoInterval = settings, "statusLine", true
			break
		}
	}
	return h
}
