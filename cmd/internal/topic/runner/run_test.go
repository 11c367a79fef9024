package runner

import (
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/topicline/topicline/internal/files"
)

func TestASignalShortensTheWaitForTheReportButNeverEndsIt(t *testing.T) {
	const slow, never = registryWait / 2, time.Hour
	for name, c := range map[string]struct {
		signalled  bool
		late       int
		takes      time.Duration
		want       bool
		wantWaited time.Duration
	}{
		"no signal":                    {false, 0, 2 * registryWait, true, 2 * registryWait},
		"no signal, locked":            {false, 0, never, false, 3 * files.WriterWait},
		"heard after the end":          {false, 1, slow, true, slow},
		"heard after the end, locked":  {false, 1, never, false, registryWait},
		"heard in time, then repeated": {true, 2, slow, true, slow},
		"heard in time, locked":        {true, 0, never, false, registryWait},
	} {
		synctest.Test(t, func(t *testing.T) {
			reported, signals, start := make(chan struct{}), make(chan os.Signal, c.late), time.Now()
			for range c.late {
				signals <- os.Interrupt
			}
			defer time.AfterFunc(c.takes, func() { close(reported) }).Stop()
			got := awaitReport(reported, signals, c.signalled)
			if waited := time.Since(start); got != c.want || waited != c.wantWaited || len(signals) != 0 {
				t.Errorf("%s: %v after %v with %d signals left, want %v after %v", name, got, waited, len(signals), c.want, c.wantWaited)
			}
		})
	}
}
