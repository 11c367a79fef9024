package testhome

import (
	"path/filepath"
	"testing"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

// elsewhere has the variables that would lead topicline or a host out of the home.
var elsewhere = []string{
	"TOPICLINE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "CLAUDE_CONFIG_DIR", "CLAUDE_PID", "CODEX_HOME",
	"GEMINI_CLI_HOME", "QWEN_HOME", "COPILOT_HOME", "CURSOR_CONFIG_DIR", "APRA_FLEET_DATA_DIR", "TMUX",
}

// NewUser gives the whole process an empty HOME, which it returns, with only that folder's bin on PATH and no desktop.
func NewUser(t testing.TB) string {
	dir := test.Must(files.Resolve(t.TempDir()))
	for _, name := range elsewhere {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", dir)
	t.Setenv("PATH", filepath.Join(dir, "bin"))
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(dir, "no-bus"))
	return dir
}
