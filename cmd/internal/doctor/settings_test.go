package doctor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/topicline/topicline/cmd/internal/claude"
	"github.com/topicline/topicline/cmd/internal/config"
)

// The other faults are caused in package e2e. This one's file is at a fixed
// place in the system, where a test must not write.
func TestManagedSettingsTurnTheLineOff(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	home := claude.Home{Folder: dir, StateFile: filepath.Join(dir, "state"), ManagedFile: filepath.Join(dir, "managed")}
	for managed, want := range map[string]bool{`{"allowManagedHooksOnly":true}`: true, `{"allowManagedHooksOnly":false}`: false} {
		if err := os.WriteFile(home.ManagedFile, []byte(managed), 0o600); err != nil {
			t.Fatal(err)
		}
		var report strings.Builder
		(&doctor{out: &report, site: config.Site{Project: dir}, home: home}).checkClaudeCode(t.Context())
		if strings.Contains(report.String(), "sets allowManagedHooksOnly") != want {
			t.Errorf("%s:\n%s", managed, &report)
		}
	}
}
