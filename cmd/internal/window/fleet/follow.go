package fleet

import (
	"context"
	"time"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/watch"
)

const (
	wantEvery = 2 * time.Second
	// followEvery is for what time alone changes, and for a process that has ended before the watcher has noticed.
	followEvery = 2 * time.Second
)

// KeepWatcher wants the watcher until stop is called, if there is anything for it to do.
// Unless withWindows is set, it wants it only for the channels.
func KeepWatcher(ctx context.Context, p paths.Paths, withWindows bool) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		var complaint say.Once
		var c config.Config
		for ticks, seen := time.Tick(wantEvery), ""; ctx.Err() == nil; {
			if stamp := files.Stamps(p.Config()); stamp != seen {
				c, seen = config.Load(p), stamp
			}
			if withWindows && (p.HasWindows() || len(sources(new(roster.Roster), c)) > 0) {
				complaint.Warning(background.WantWindows(p, c, time.Now(), Programs()...))
			} else {
				complaint.Warning(background.WantWatcher(p, c, time.Now()))
			}
			select {
			case <-ctx.Done():
			case <-ticks:
			}
		}
	}()
	return func() {
		cancel()
		<-ended
		background.Withdraw(p, time.Now())
	}
}

// Follow keeps the watcher running and calls looked with a report, at once and whenever the windows may have changed, until ctx ends.
func Follow(ctx context.Context, p paths.Paths, looked func(Report, config.Config)) {
	defer KeepWatcher(ctx, p, true)()
	var changes <-chan struct{}
	for ticks := time.Tick(followEvery); ctx.Err() == nil; {
		// Watching would make the folder, and someone who has no windows gets none.
		if changes == nil && p.HasWindows() {
			changes = watch.Folders(ctx, p.Windows())
		}
		c := config.Load(p)
		looked(Look(ctx, p, c, AskNone), c)
		select {
		case <-ctx.Done():
		case <-ticks:
		case <-changes:
		}
	}
}
