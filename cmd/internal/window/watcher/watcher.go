// Package watcher is the one background task that follows the windows and serves the channels.
package watcher

import (
	"context"
	"time"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/alert"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/jump"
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
	desktop := &channel.Desktop{Clicked: func(need string) { goTo(ctx, p, need) }}
	defer desktop.Close()
	sender := alert.Sender{Desktop: desktop}
	defer sender.Wait()
	var windows *fleet.Watch
	var s store.Store
	for ticks, seen := time.Tick(lookEvery), ""; ctx.Err() == nil && !isReplaced(); {
		if stamp := files.Stamps(p.Config()); stamp != seen {
			s, seen = store.Open(p), stamp
		}
		switch wanted := background.ForWindows.IsWanted(p, time.Now()); {
		case wanted && windows == nil:
			windows = fleet.StartWatch(ctx, p)
		case !wanted && windows != nil:
			windows.Stop(false)
			windows = nil
		}
		var answers <-chan struct{}
		if windows != nil {
			desktop.Keep(windows.Look(s.Config, background.ForRemotes.IsWanted(p, time.Now())))
			answers = windows.Answers
		}
		if outlook := sender.Pass(ctx, s, time.Now()); !outlook.Queued && !background.ForChannels.IsWanted(p, time.Now()) {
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

// goTo jumps to the window of a notification that has been clicked. Where it cannot, another notification gives the directions.
func goTo(ctx context.Context, p paths.Paths, need string) {
	c := config.Load(p)
	for _, m := range fleet.Look(ctx, p, c, fleet.AskNone).Members {
		if m.NeedID() != need {
			continue
		}
		directions, err := jump.To(ctx, p, c, m)
		if err != nil {
			directions = err.Error()
		}
		if directions != "" {
			e := channel.Event{Heading: "To go to " + m.Shown()}
			e.Value = directions
			_ = channel.Try(ctx, config.Channel{Type: config.Desktop}, p.State, e) // There is no other way to tell the person.
		}
	}
}
