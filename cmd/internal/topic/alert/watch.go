package alert

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/internal/files"
)

const lookEvery = time.Second

// Watch raises an alert for each topic that goes overdue, and sends all that is queued, in the
// background. Call stop before the process ends: it waits for the posts that are on their way.
func Watch(ctx context.Context, p paths.Paths) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		var s store.Store
		var complaint say.Once
		senders := map[string]*sender{}
		for looks, seen := time.Tick(lookEvery), ""; ; {
			select {
			case <-ctx.Done():
				return
			case <-looks:
			}
			if stamp := files.Stamps(p.Config()); stamp != seen {
				s, seen = store.Open(p), stamp
			}
			complaint.Warning(raiseOverdue(s, time.Now()))
			for name, c := range s.Config.Channels {
				// A channel whose secret this process lacks is left to another.
				if len(c.Forward) == 0 || c.CheckSecrets() != nil {
					continue
				}
				if senders[name] == nil {
					senders[name] = newSender(name)
				}
				if sender := senders[name]; sender.busy.TryLock() {
					running.Go(func() {
						defer sender.busy.Unlock()
						sender.send(ctx, p, c)
					})
				}
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// A sender works on one channel's queue, so that a slow channel holds up no other.
type sender struct {
	name      string
	busy      sync.Mutex
	pauses    backoff.BackOff
	complaint say.Once
}

func newSender(name string) *sender {
	return &sender{name: name, pauses: &backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 1.5, MaxInterval: time.Minute}}
}

func (s *sender) send(ctx context.Context, p paths.Paths, c config.Channel) {
	// A post that is cut off may have arrived, and would then be sent twice.
	try := func(e channel.Event) error { return channel.Try(context.WithoutCancel(ctx), c, p.State, e) }
	if err := queueOf(p, s.name).send(ctx, try, s.pauses, time.Now); err != nil {
		s.complaint.Warning(fmt.Errorf("an alert for %s is unsent, and will be tried again: %w", s.name, err))
	}
}
