package fleet

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/remote"
	"github.com/topicline/topicline/cmd/internal/window/roster"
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
		settings := store.Reloading(p)
		for ticks := time.Tick(wantEvery); ctx.Err() == nil; {
			c := settings().Config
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
		background.Withdraw(purpose, p, time.Now())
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

// Stream calls send with this machine's windows at once, at each change and every few seconds, until that fails or ctx ends.
// It leaves out the remotes, and does not make the watcher follow them, so two machines can name each other.
func Stream(ctx context.Context, p paths.Paths, send func(r Report, isNews bool) error) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	local := func(c config.Config) config.Config {
		c.Remotes = nil
		return c
	}
	Look(ctx, p, local(config.Load(p)), AskDue)
	var last Report
	var sent time.Time
	watchChanges(ctx, p, background.ForWindows, remote.BeatEvery, func(c config.Config) {
		r := streamed(Look(ctx, p, local(c), AskNone), c)
		if isNews := !reflect.DeepEqual(r.withoutSigns(), last); isNews || time.Since(sent) > remote.BeatEvery/2 {
			last, sent = r.withoutSigns(), time.Now()
			if err = send(r, isNews); err != nil {
				cancel()
			}
		}
	})
	return err
}

// streamed is Chosen for a reader who cannot see this machine's config, and must not take a window that is left out for calm.
func streamed(all Report, c config.Config) Report {
	r := all.Chosen(c)
	isLeftOut := func(w roster.Window) bool { return w.NeedsPerson() && !slices.Contains(c.Fleet.Sources, w.Source) }
	if i := slices.IndexFunc(all.Windows, isLeftOut); i >= 0 {
		r.Unknown = append(r.Unknown, "a window that needs you is left out; add "+all.Windows[i].Source+" to sources under [fleet]")
	}
	return r
}

// withoutSigns leaves out what changes with every sign of life.
func (r Report) withoutSigns() Report {
	r.Windows = slices.Clone(r.Windows)
	for i, w := range r.Windows {
		if w.Works() {
			r.Windows[i].Need = 0
			r.Windows[i].Since = time.Time{}
		}
	}
	return r
}
