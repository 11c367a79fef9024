// Package watcher is the one background task that follows the windows and serves the channels.
package watcher

import (
	"context"
	"time"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/alert"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/task"
)

const lookEvery = time.Second

// Task is what background.Watcher starts.
func Task() task.Func {
	means := func(p paths.Paths) []string { return append(background.Variables(config.Load(p)), fleet.Programs()...) }
	return background.Task(background.Watcher, means, run)
}

// run stays for as long as it is wanted, or has something to send.
func run(ctx context.Context, p paths.Paths, isReplaced func() bool) {
	var sender alert.Sender
	defer sender.Wait()
	var windows *fleet.Watch
	var s store.Store
	for ticks, seen := time.Tick(lookEvery), ""; ctx.Err() == nil && !isReplaced(); {
		if stamp := files.Stamps(p.Config()); stamp != seen {
			s, seen = store.Open(p), stamp
		}
		isMade := func(w background.Wish) bool { return w.Age(time.Now()) < background.WatcherIdleTime }
		switch wanted := isMade(background.WindowsWanted(p)); {
		case wanted && windows == nil:
			windows = fleet.StartWatch(ctx, p)
		case !wanted && windows != nil:
			windows.Stop(false)
			windows = nil
		}
		var answers <-chan struct{}
		if windows != nil {
			windows.Look(s.Config)
			answers = windows.Answers
		}
		if outlook := sender.Pass(ctx, s, time.Now()); !outlook.Queued && !isMade(background.Watcher(p).Wanted()) {
			break
		}
		select {
		case <-ctx.Done():
		case <-ticks:
		case <-answers:
		}
	}
	if windows != nil {
		windows.Stop(isReplaced())
	}
}
