package paths

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/topicline/topicline/cmd/internal/repo"
)

// Named returns the folder that an environment variable names, or else the usual one.
func Named(variable string, usual ...string) string {
	if dir := os.Getenv(variable); dir != "" {
		dir, _ = filepath.Abs(dir)
		return dir
	}
	return filepath.Join(usual...)
}

// ClaudeFolder holds Claude Code's settings, skills and sessions.
func ClaudeFolder() string {
	home, _ := os.UserHomeDir()
	return Named("CLAUDE_CONFIG_DIR", home, ".claude")
}

// ClaudeSettings lists the settings files that Claude Code reads when it starts with a profile
// in p's folder, the strongest first. Those in ClaudeManagedFolder beat them all.
func ClaudeSettings(profile string, p Paths) []string {
	user := filepath.Join(profile, "settings.json")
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

// ClaudeManagedSettings lists the files in that folder, the strongest first.
func ClaudeManagedSettings(folder string) (all []string) {
	dropIns, _ := fs.Glob(os.DirFS(folder), "managed-settings.d/*.json")
	for _, name := range slices.Backward(append([]string{"managed-settings.json"}, dropIns...)) {
		all = append(all, filepath.Join(folder, name))
	}
	return all
}
