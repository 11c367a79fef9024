// Package watcher is the one background task that follows the windows and serves the channels.
package watcher

import (
	"context"
	"time"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/alert"
	"github.com/topicline/topicline/internal/task"
)

// Task is what background.Watcher starts.
func Task() task.Func {
	means := func(p paths.Paths) []string { return background.Variables(config.Load(p)) }
	return background.Task(background.Watcher, means, func(ctx context.Context, p paths.Paths, isReplaced func() bool) {
		defer alert.Watch(ctx, p)()
		for ctx.Err() == nil && !isReplaced() && background.Watcher(p).Wanted().Age(time.Now()) < background.WatcherIdleTime {
			time.Sleep(time.Second)
		}
	})
}
