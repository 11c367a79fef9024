package alert

import (
	"context"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/internal/backoff"
)

const lookEvery = time.Second

// Watch makes a pass each second, for the hub, which has no watcher.
// Call stop before the process ends: it waits for the posts that are on their way.
func Watch(ctx context.Context, p paths.Paths) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		var sender Sender
		defer sender.Wait()
		for settings := store.Reloading(p); backoff.Sleep(ctx, lookEvery); {
			sender.Pass(ctx, settings(), time.Now())
		}
	}()
	return func() {
		cancel()
		<-ended
	}
}
