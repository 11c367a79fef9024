package alert

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/internal/backoff"
)

const (
	// flushTime is how long Flush goes on trying. A job's machine may vanish, with its queue, as soon as the job ends.
	flushTime = 10 * time.Second
	// turnPause is how often Flush looks whether another process has finished sending.
	turnPause = 20 * time.Millisecond
)

// ErrNotStored means that a forward is queued in this process alone, which must therefore call Flush.
var ErrNotStored = errors.New("it cannot be kept on the disk")

// Forward queues a publish for a channel.
func Forward(p paths.Paths, name string, e channel.Event) error {
	q := queueOf(p, name)
	if q.room() <= 0 {
		return fmt.Errorf("it was dropped, because the limit of %d messages are unsent; run topicline doctor", maxUnsent)
	}
	if err := q.put(rand.Text(), e); err != nil {
		return fmt.Errorf("%w: %w", ErrNotStored, err)
	}
	return nil
}

// Flush sends a channel's queue now, and tries again for a few seconds where that may help.
// An error means that something is left for a Sender, and says why. What is older than since and has been refused does not count.
func Flush(ctx context.Context, p paths.Paths, name string, c config.Channel, since time.Time) error {
	return queueOf(p, name).flush(ctx, tryWith(ctx, p, c), since)
}

func (q queue) flush(ctx context.Context, try func(channel.Event) error, since time.Time) error {
	deadline := time.Now().Add(flushTime)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for {
		_ = q.send(ctx, try, time.Now) // The trouble file has the reason, whichever process failed.
		now := time.Now()
		unsent, _ := q.read(now)
		isNews := func(m message) bool { return m.Refusals == 0 || !m.Event.Time.Before(since) }
		if !slices.ContainsFunc(unsent, isNews) {
			return nil
		}
		next := nextTry(unsent, now)
		mayHelp := unsent[0].Refusals == 0 && next.Before(deadline)
		if mayHelp && backoff.Sleep(ctx, max(next.Sub(now), turnPause)) {
			continue
		}
		if reason := load(q.troubleFile()); len(reason) > 0 {
			return fmt.Errorf("%d unsent: %s", len(unsent), reason)
		}
		return fmt.Errorf("%d unsent", len(unsent))
	}
}

// tryWith lets a post finish after ctx has ended, because one that is cut off may have arrived, and would be sent twice.
func tryWith(ctx context.Context, p paths.Paths, c config.Channel) func(channel.Event) error {
	return func(e channel.Event) error { return channel.Try(context.WithoutCancel(ctx), c, p.State, e) }
}
