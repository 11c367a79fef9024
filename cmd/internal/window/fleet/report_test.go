package fleet

import (
	"os"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/test"
)

func TestJumpAndRecapKnowEveryWindowThatTheLineShows(t *testing.T) {
	p := testhome.New(t, "fleet.sources = []")
	test.Must(roster.Update(p, time.Now(), func(r *roster.Roster) {
		r.Window("codex", "1", os.Getpid()).Turn = roster.Turn{At: time.Now(), Reason: roster.Question}
	}))
	test.Prints(t, "1 1 0",
		len(roster.ReadGlance(p, time.Now()).Members), len(Current(t.Context(), p).Members), len(Survey(t.Context(), p).Members))
}
