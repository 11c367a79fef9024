package alert

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/internal/files"
)

// A Sender raises and sends alerts, and sends the forwards that are queued, one pass at a time. Its zero value is ready.
type Sender struct {
	// Desktop, if set, shows the notifications, so that they can be clicked and withdrawn.
	Desktop *channel.Desktop

	lanes     map[string]*lane
	sending   sync.WaitGroup
	complaint say.Once
}

// A lane works on one channel's queue, so that a slow channel holds up no other.
type lane struct {
	busy      sync.Mutex
	complaint say.Once
	// A queue whose folder still has this stamp is not due before next. That spares reading a long one at every pass.
	stamp     string
	next      time.Time
	hasUnsent bool
}

// Pass raises an alert for each topic that is overdue, and starts to send what is due. It waits
// for no channel, and says its trouble on stderr. Once ctx has ended, no further post starts.
// isQueued is set while a channel whose secrets this process has is owed a message.
func (s *Sender) Pass(ctx context.Context, topics store.Store, now time.Time) (isQueued bool) {
	s.complaint.Warning(raiseOverdue(topics, now))
	for name, c := range topics.Config.Channels {
		// A channel whose secret this process lacks is left to another.
		if len(c.Forward) == 0 || c.CheckSecrets() != nil {
			continue
		}
		q, l := queueOf(topics.Paths, name), s.lane(name)
		if stamp := files.Stamps(q.folder); stamp != l.stamp || !now.Before(l.next) {
			unsent, dead := q.read(now)
			if len(unsent)+len(dead) == 0 {
				continue
			}
			l.stamp = stamp
			l.next = now
			l.hasUnsent = len(unsent) > 0
			if len(unsent) > 0 {
				l.next = nextTry(unsent, now)
			}
		}
		isQueued = isQueued || l.hasUnsent
		if !now.Before(l.next) && l.busy.TryLock() {
			s.sending.Go(func() {
				defer l.busy.Unlock()
				if err := q.send(ctx, s.tryWith(ctx, topics.Paths, c), time.Now); err != nil {
					l.complaint.Warning(fmt.Errorf("a message for %s is unsent, and will be tried again: %w", name, err))
				}
			})
		}
	}
	return isQueued
}

func (s *Sender) tryWith(ctx context.Context, p paths.Paths, c config.Channel) func(channel.Event) error {
	if c.Type == config.Desktop && s.Desktop != nil {
		return func(e channel.Event) error { return s.Desktop.Show(ctx, e) }
	}
	return tryWith(ctx, p, c)
}

func (s *Sender) lane(name string) *lane {
	if s.lanes == nil {
		s.lanes = map[string]*lane{}
	}
	if s.lanes[name] == nil {
		s.lanes[name] = new(lane)
	}
	return s.lanes[name]
}

// Wait returns once the posts that are on their way have ended.
func (s *Sender) Wait() { s.sending.Wait() }
