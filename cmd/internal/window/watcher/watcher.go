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
	"github.com/topicline/topicline/internal/backoff"
	"github.com/topicline/topicline/internal/task"
)

// Task is what background.Watcher starts.
func Task() task.Func {
	means := func(p paths.Paths) []string { return background.Variables(config.Load(p)) }
	return background.Task(background.Watcher, means, func(ctx context.Context, p paths.Paths, isReplaced func() bool) {
		var sender alert.Sender
		defer sender.Wait()
		for {
			now := time.Now()
			outlook := sender.Pass(ctx, store.Open(p), now)
			isWanted := outlook.Queued || background.Watcher(p).Wanted().Age(now) < background.WatcherIdleTime
			if !isWanted || !backoff.Sleep(ctx, time.Second) || isReplaced() {
				return
			}
		}
	})
}
