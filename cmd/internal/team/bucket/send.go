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
// The item keeps the options of the topic that it replaces, unless that has expired.
func (c *Conn) Send(ctx context.Context, box outbox.Box, item outbox.Item, expiry core.Registry) error {
	// Each lost race means that another write got in, and soon that one is the newer.
	for range 20 {

		s, err := c.stream(ctx)
		if err == nil && s == nil {
			if err = c.Create(ctx); err == nil {
				continue
			}
		}
		if err != nil {
			return err
		}
		last, err := c.last(ctx, s, item.Topic)
		switch {
		case err != nil:
			return err
		case last.ID == item.ID:
			return nil
		case last.revision != 0 && last.Updated.After(item.Updated()) && !box.Follows(item, last.ID):
			return outbox.ErrOvertaken
		case !box.Holds(item):
			return nil // This is asked after reading, so that the revision guards against its successor too.
		case expiry.Expired(last.Topic, c.now()):
			last.Topic = core.Topic{}
		}
		next := Entry{Topic: item.Over(last.Topic), ID: item.ID, Tick: item.Tick, At: item.At}
		next.From = item.From
		err = c.write(ctx, next, last.revision)
		if apiErr, ok := errors.AsType[*jetstream.APIError](err); ok && slices.Contains(lostRace, apiErr.ErrorCode) {
			continue
		} else if err != nil {
			return c.explain(err)
		}
		return nil
	}
	return Trouble{Unreachable, "the topic is being written too often to get a turn"}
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
