package alert

import (
	"context"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/internal/backoff"
	"github.com/topicline/topicline/internal/files"
)

const lookEvery = time.Second

// Watch makes a pass each second, in the background. Call stop before the process ends: it waits for the posts that are on their way.
func Watch(ctx context.Context, p paths.Paths) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		var sender Sender
		defer sender.Wait()
		var topics store.Store
		for seen := ""; backoff.Sleep(ctx, lookEvery); {
			if stamp := files.Stamps(p.Config()); stamp != seen {
				topics, seen = store.Open(p), stamp
			}
			sender.Pass(ctx, topics, time.Now())
		}
	}()
	return func() {
		cancel()
		<-ended
	}
}
