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
	"github.com/topicline/topicline/internal/task"
)

const lookEvery = time.Second

// Task is what background.Watcher starts. Nobody reads its output, so it hands its errors to complain.
func Task(complain func(paths.Paths, error)) task.Func {
	means := func(p paths.Paths) []string { return append(background.Variables(config.Load(p)), fleet.Programs()...) }
	return background.Task(background.Watcher, means, func(ctx context.Context, p paths.Paths, isReplaced func() bool) {
		stay(ctx, p, isReplaced, func(err error) { complain(p, err) })
	})
}

// stay goes round again if the watcher was wanted while it was leaving, since whoever wanted it then has started no other.
func stay(ctx context.Context, p paths.Paths, isReplaced func() bool, complain func(error)) {
	for ctx.Err() == nil && !isReplaced() {
		run(ctx, p, isReplaced, complain)
		if !background.ForChannels.IsWanted(p, time.Now()) {
			return
		}
	}
}

// run lasts for as long as the watcher is wanted, or has something to send.
func run(ctx context.Context, p paths.Paths, isReplaced func() bool, complain func(error)) {
	desktop := &channel.Desktop{Clicked: func(need string) { goTo(ctx, p, need) }}
	sender := alert.Sender{Desktop: desktop}
	var windows *fleet.Watch
	settings := store.Reloading(p)
	for ticks := time.Tick(lookEvery); ctx.Err() == nil && !isReplaced(); {
		s := settings()
		switch wanted := shouldWatchWindows(p); {
		case wanted && windows == nil:
			windows = fleet.StartWatch(ctx, p)
		case !wanted && windows != nil:
			windows.Stop(background.ForWindows.IsWanted(p, time.Now()))
			windows = nil
			desktop.ForgetNeeds()
		}
		var answers <-chan struct{}
		if windows != nil {
			needs, err := windows.Step(s.Config, background.ForRemotes.IsWanted(p, time.Now()))
			complain(err)
			desktop.Keep(needs)
			answers = windows.Answers
		}
		if isQueued := sender.Pass(ctx, s, time.Now()); !isQueued && !background.ForChannels.IsWanted(p, time.Now()) {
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
	sender.Wait()
	// The next watcher does not show them again, so they stay, although a click does nothing any more.
	if !isReplaced() {
		desktop.Close()
	}
}

// shouldWatchWindows leaves them to another watcher if that can ask Claude Code and this one cannot.
func shouldWatchWindows(p paths.Paths) bool {
	if !background.ForWindows.IsWanted(p, time.Now()) {
		return false
	}
	return len(fleet.Programs()) > 0 || !background.Watcher(p).HasRunWith(fleet.ClaudeProgram)
}

// goTo jumps to the window of a notification that has been clicked. Where it cannot, another notification gives the directions.
func goTo(ctx context.Context, p paths.Paths, need string) {
	c := config.Load(p)
	for _, w := range fleet.Look(ctx, p, c, fleet.AskNone).Windows {
		if w.NeedID() != need {
			continue
		}
		directions, err := jump.To(ctx, p, c, w)
		if err != nil {
			directions = err.Error()
		}
		if directions != "" {
			e := channel.Event{Heading: "To go to " + w.Shown()}
			e.Value = directions
			_ = channel.Try(ctx, config.Channel{Type: config.Desktop}, p.State, e) // There is no other way to tell the person.
		}
	}
}
