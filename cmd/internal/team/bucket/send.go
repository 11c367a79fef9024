package bucket

import (
	"context"
	"errors"
	"slices"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/topicline/topicline/cmd/internal/team/outbox"
	"github.com/topicline/topicline/core"
)

// Send puts an item of a box into the bucket, at most once and never over a newer value. It
// is safe to call again after any error, and while another process sends the same box.
// The item keeps the options of the topic that it replaces, unless that has expired. If this call wrote it, replaced is that topic.
func (c *Conn) Send(ctx context.Context, box outbox.Box, item outbox.Item, expiry core.Registry) (replaced Entry, err error) {
	// Each lost race means that another write got in, and soon that one is the newer.
	for range 20 {
		s, err := c.stream(ctx)
		if err == nil && s == nil {
			if err = c.Create(ctx); err == nil {
				continue
			}
		}
		if err != nil {
			return Entry{}, err
		}
		last, err := c.last(ctx, s, item.Topic)
		if err != nil || last.ID == item.ID || last.cleared.id == item.ID {
			return Entry{}, err
		}
		isLate := last.revision != 0 && last.Updated.After(item.Updated()) && !box.Follows(item, last.ID)
		switch {
		case isLate && !last.missed(item):
			return Entry{}, outbox.ErrOvertaken
		case !box.Holds(item):
			return Entry{}, nil // This is asked after reading, so that the revision guards against its successor too.
		case expiry.Expired(last.Topic, c.now()):
			last.Topic = core.Topic{}
		}
		next := last.followedBy(item)
		if isLate {
			next.At = c.now() // Otherwise every history would end with the clear.
		}
		err = c.write(ctx, next, last.revision)
		if apiErr, ok := errors.AsType[*jetstream.APIError](err); ok && slices.Contains(lostRace, apiErr.ErrorCode) {
			continue
		} else if err != nil {
			return Entry{}, c.explain(err)
		}
		return last, nil
	}
	return Entry{}, Trouble{Unreachable, "the topic is being written too often to get a turn"}
}

// missed reports whether an entry is the clear of a value that is older than an error. Whoever cleared that had not seen the error.
func (e Entry) missed(item outbox.Item) bool {
	return item.Level == core.Error && item.Undoes == "" && !e.cleared.at.IsZero() && e.cleared.at.Before(item.Updated())
}

func (e Entry) followedBy(item outbox.Item) Entry {
	next := Entry{Topic: item.Over(e.Topic), ID: item.ID, Tick: item.Tick, At: item.At, RestoredBy: item.RestoredBy}
	next.From = item.From
	switch {
	case item.Value != "":
	case e.Value != "":
		next.cleared = removal{e.ID, e.Updated}
	case e.revision == 0 || e.Name == "": // There was no value, or it had expired.
		next.cleared = removal{at: item.At.Add(-maxAge)}
	default:
		next.cleared = e.cleared
	}
	return next
}

// lostRace has the answers to a write that expected an older revision: from one server, and from a cluster.
var lostRace = []jetstream.ErrorCode{jetstream.JSErrCodeStreamWrongLastSequence, 10164}

// Get returns the bucket's latest entry for a topic, which is zero if there is none.
func (c *Conn) Get(ctx context.Context, topic string) (Entry, error) {
	s, err := c.stream(ctx)
	if s == nil {
		return Entry{}, err
	}
	return c.last(ctx, s, topic)
}

func (c *Conn) last(ctx context.Context, s jetstream.Stream, topic string) (Entry, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	m, err := s.GetLastMsgForSubject(ctx, c.prefix()+encodeKey(topic))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return Entry{}, nil
	} else if err != nil {
		return Entry{}, c.explain(err)
	}
	return c.entry(m.Subject, m.Header, m.Data, m.Time, m.Sequence), nil
}

func (c *Conn) write(ctx context.Context, e Entry, over uint64) error {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	m := &nats.Msg{Subject: c.prefix() + encodeKey(e.Name)}
	m.Header, m.Data = encode(e, c.now())
	_, err := c.js.PublishMsg(ctx, m, jetstream.WithExpectLastSequencePerSubject(over), jetstream.WithRetryAttempts(0))
	return err
}
