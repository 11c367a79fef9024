package share

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/internal/backoff"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/watch"
)

const (
	firstPause   = 100 * time.Millisecond
	longestPause = 2 * time.Second
	// lastingPause is the time between tries while a person has to mend something.
	lastingPause = 5 * time.Second
)

// follow keeps the mirror right and the outbox empty until ctx ends. It tells of each change in how that goes.
func (m Client) follow(ctx context.Context, tell func(string)) {
	queued := watch.Folders(ctx, string(m.box))
	told := ""
	report := func(state string) {
		if state != told {
			told = state
			tell(m.Channel + ": " + state)
		}
	}
	for failures := 0; ; {
		err := m.session(ctx, queued, func() { failures = 0; report("in step") })
		if ctx.Err() != nil {
			return
		}
		failures++
		pause := backoff.Pause(failures, firstPause, longestPause)
		pause -= rand.N(pause / 2) // After a hub's restart, its members should not all come back at one moment.
		if !errors.Is(err, bucket.ErrStale) {
			report(m.fail(err).Error())
			if bucket.KindOf(err) != bucket.Unreachable {
				pause = lastingPause
			}
		}
		if !backoff.Sleep(ctx, pause) {
			return
		}
	}
}

// session is one connection, from a full copy of the bucket to the first sign that it may be wrong.
func (m Client) session(ctx context.Context, queued <-chan struct{}, inStep func()) error {
	conn, err := m.connect()
	if err != nil {
		return err
	}
	defer conn.Close()
	s := sender{Client: m, conn: conn}
	if _, err := s.flush(ctx); err != nil {
		return err
	}
	view, err := m.open(ctx, conn)
	if err != nil {
		return err
	}
	defer view.Close()
	w := writer{Client: m, view: view}
	if err = cmp.Or(w.write(), m.mirror.Beat()); err == nil {
		inStep()
	}
	for beats := time.Tick(mirror.BeatEvery); err == nil; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-view.Lost:
			return bucket.ErrStale // The next try tells why.
		case message := <-view.Messages:
			err = view.Apply(message)
			w.soon()
		case <-w.due:
			err = w.write()
		case <-queued:
			var sent int
			if sent, err = s.flush(ctx); sent > 0 && view.Messages == nil {
				return bucket.ErrStale // Sending has made the bucket.
			}
		case <-beats:
			var changed bool
			if changed, err = view.Check(ctx); err == nil {
				_, err = s.flush(ctx)
				err = cmp.Or(err, m.mirror.Beat())
			}
			if changed || files.Stamps(m.mirror.File()) != w.stamp {
				w.soon()
			}
		}
	}
	return err
}

// A sender empties the outbox, and leaves items that the server will not take alone for a while.
type sender struct {
	Client
	conn      *bucket.Conn
	notBefore time.Time
}

func (s *sender) flush(ctx context.Context) (sent int, err error) {
	if time.Now().Before(s.notBefore) {
		return 0, nil
	}
	if sent, err = s.Client.flush(ctx, s.conn); isAboutOneItem(err) {
		s.notBefore, err = time.Now().Add(lastingPause), nil
	}
	return sent, err
}

// A writer puts a view into the mirror at once, but in a flood for only a small part of the time.
type writer struct {
	Client
	view      *liveView
	due       <-chan time.Time
	notBefore time.Time
	// stamp is the mirror's after the last write. Another means that someone else wrote it.
	stamp string
}

func (w *writer) soon() {
	if w.due == nil {
		w.due = time.After(time.Until(w.notBefore))
	}
}

func (w *writer) write() error {
	start := time.Now()
	written, err := w.reflect(w.view)
	w.due, w.stamp, w.notBefore = nil, files.Stamps(w.mirror.File()), time.Now().Add(min(10*time.Since(start), 250*time.Millisecond))
	if !written {
		w.due = time.After(20 * time.Millisecond)
	}
	if errors.Is(err, files.ErrLocked) {
		return nil
	}
	return err
}
