package doctor

import (
	"strings"
	"testing"

	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/internal/test"
)

func TestAHostThatIsNoSourceIsNamed(t *testing.T) {
	t.Setenv("CODEX_HOME", t.TempDir())
	codex, _ := hosts.Named("codex")
	for sources, want := range map[string]string{"claude-code": "true", "codex": "false"} {
		var report strings.Builder
		d := &doctor{out: &report}
		d.config.Fleet.Sources = []string{sources}
		hostCheck{d, codex}.checkHooks()
		test.Prints(t, want, strings.Contains(report.String(), `lacks "codex"`))
	}
}
