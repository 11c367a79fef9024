package doctor

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/internal/files"
)

// The other faults are caused in package e2e. These files are at a fixed
// place in the system, where a test must not write.
func TestManagedSettings(t *testing.T) {
	for _, c := range []struct{ main, dropIn, want, unwanted string }{
		{`{"allowManagedHooksOnly":true}`, "", "sets allowManagedHooksOnly", "is not in permissions.allow"},
		{`{"allowManagedHooksOnly":true}`, `{"allowManagedHooksOnly":false}`, "✓ permission", "sets allowManagedHooksOnly"},
		{"", `{"allowManagedPermissionRulesOnly":true}`, "is not in permissions.allow", "✓ permission"},
	} {
		dir := t.TempDir()
		t.Setenv("PATH", dir)
		t.Setenv("CLAUDE_CONFIG_DIR", dir)
		for name, text := range map[string]string{
			"managed-settings.json": c.main, "managed-settings.d/10.json": c.dropIn, "settings.json": `{"permissions":{"allow":["mcp__topic*"]}}`,
		} {
			if err := files.WriteCached(filepath.Join(dir, name), []byte(text)); err != nil {
				t.Fatal(err)
			}
		}
		var report strings.Builder
		known, _ := hosts.All()
		hostCheck{&doctor{out: &report, managed: dir}, known[0]}.check(t.Context())
		if !strings.Contains(report.String(), c.want) || strings.Contains(report.String(), c.unwanted) {
			t.Errorf("%+v:\n%s", c, &report)
		}
	}
}
