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
	for sources, want := range map[string]bool{"claude-code": true, "codex": false} {
		var report strings.Builder
		d := &doctor{out: &report}
		d.config.Fleet.Sources = []string{sources}
		hostCheck{d, codex}.checkHooks()
		test.Equal(t, "whether it is named with the source "+sources, strings.Contains(report.String(), `lacks "codex"`), want)
	}
}
