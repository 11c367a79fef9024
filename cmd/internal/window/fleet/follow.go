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
	// followEvery is for what time alone changes.
	followEvery = 2 * time.Second
)

// KeepWatcher wants the watcher for a purpose until stop is called, if there is anything for it to do.
func KeepWatcher(ctx context.Context, p paths.Paths, purpose background.Purpose) (stop func()) {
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
			if purpose != background.ForChannels && hasAnyToWatch(p, c) {
				complaint.Warning(background.WantFor(purpose, p, c, time.Now(), Programs()...))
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

func hasAnyToWatch(p paths.Paths, c config.Config) bool {
	return p.HasWindows() || len(c.Remotes) > 0 || len(sources(new(roster.Roster), c)) > 0
}

// Follow keeps the watcher running and calls looked with a report, at once and whenever the windows may have changed, until ctx ends.
func Follow(ctx context.Context, p paths.Paths, looked func(Report, config.Config)) {
	watchChanges(ctx, p, background.ForRemotes, followEvery, func(c config.Config) { looked(Look(ctx, p, c, AskNone), c) })
}

func watchChanges(ctx context.Context, p paths.Paths, purpose background.Purpose, atLeastEvery time.Duration, changed func(config.Config)) {
	defer KeepWatcher(ctx, p, purpose)()
	var changes <-chan struct{}
	for ticks := time.Tick(atLeastEvery); ctx.Err() == nil; {
		// Watching would make the folder, and someone who has no windows gets none. Until there is one, it is looked for twice a second.
		var soon <-chan time.Time
		if !p.HasWindows() {
			soon = time.After(500 * time.Millisecond)
		} else if changes == nil {
			changes = watch.Folders(ctx, p.Windows())
		}
		changed(config.Load(p))
		select {
		case <-ctx.Done():
		case <-ticks:
		case <-changes:
		case <-soon:
		}
	}
}
