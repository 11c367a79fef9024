// Package share keeps this machine in step with its shared channels.
package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/cmd/internal/team/outbox"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

// A Client is this machine's side of one shared channel.
type Client struct {
	// Channel is the channel's name.
	Channel  string
	settings config.Channel
	mirror   mirror.Mirror
	box      outbox.Box
	expiry   core.Registry
	history  bool
	now      func() time.Time
}

// In returns the client of a channel that is in the config.
func In(p paths.Paths, c config.Config, channel string) Client {
	settings := c.Channels[channel]
	if settings.Name == "" {
		host, _ := os.Hostname()
		settings.Name, _, _ = strings.Cut(host, ".")
	}
	settings.Name = bucket.Sender(settings.Name)
	return Client{
		Channel: channel, settings: settings, mirror: mirror.Of(p, channel), box: outbox.In(p.Shared(channel)),
		expiry: core.Registry{TTL: c.Expiry()}, history: c.History, now: time.Now,
	}
}

// Queue puts a change into the outbox, from where a sync sends it. It is from this machine unless someone is named.
func (m Client) Queue(c core.Change, from string) (outbox.Item, error) {
	item := outbox.Item{At: m.now(), From: cmp.Or(from, m.settings.Name), Topic: c.Topic, Status: status.OfChange(c)}
	if !c.Clears() {
		item.Size, item.TTL, item.Expect, item.Tick = c.Size, (*time.Duration)(c.TTL), (*time.Duration)(c.Expect), c.InPlace
	}
	return m.box.Put(item)
}

// Copies are local topics on their way to the team.
type Copies struct {
	// Read returns them as they are at that moment. A topic with no value stands for its clear.
	Read func() ([]core.Topic, error)
	// Over has what the team is known to see of them, by name.
	Over map[string]core.Topic
	// Restored is set if they have been put back after a clear.
	Restored bool
}

// QueueCopies reads and queues topics once it is this process's turn, so the team ends up
// with the latest whichever publisher comes last. warning tells which teammates' errors they replace.
func (m Client) QueueCopies(c Copies) (items []outbox.Item, warning, err error) {
	items, err = m.box.PutLatest(func() (items []outbox.Item, err error) {
		topics, err := c.Read()
		for _, t := range topics {
			if t.Run.Live {
				t.Expect = core.Duration(time.Minute) // Others cannot see the command, and must notice if its reports stop.
			}
			item := m.copyOf(t)
			if c.Restored {
				item.RestoredBy = m.settings.Name
			}
			if text := m.replacedNotice(item, c.Over[t.Name]); text != "" {
				item.Warned = true
				warning = errors.Join(warning, errors.New(text))
			}
			items = append(items, item)
		}
		return items, err
	})
	return items, warning, err
}

// copyOf returns the item that makes exactly this topic, with its age.
func (m Client) copyOf(t core.Topic) outbox.Item {
	item := outbox.Item{At: m.now(), From: m.settings.Name, Topic: t.Name, Status: status.Of(t)}
	if t.Value != "" {
		item.Size, item.TTL, item.Expect = &t.Size, (*time.Duration)(&t.TTL), (*time.Duration)(&t.Expect)
		item.Since, item.Tick = t.LastSeen().UTC(), !t.Seen.IsZero()
		item.LevelSince, item.LevelIsNew = t.SinceAt(t.LastSeen()).UTC(), true
	}
	return item
}

// QueueUndo queues the item that takes another back, and puts the entry that it replaced back as it was.
func (m Client) QueueUndo(done outbox.Item, before bucket.Entry) (outbox.Item, error) {
	before.Name = done.Topic
	item := m.copyOf(before.Topic)
	item.Undoes, item.ID, item.From = done.ID, before.ID, before.From
	item.RestoredBy = done.From
	if before.Value == "" {
		item.Since, item.ID, item.From = done.At, "", done.From
	}
	return m.box.Put(item)
}

// Waiting returns what is in the outbox.
func (m Client) Waiting() ([]outbox.Item, error) { return m.box.Items() }

// connect tells credentials that were revoked from those that never worked.
func (m Client) connect() (*bucket.Conn, error) {
	login, err := bucket.LoginFor(m.settings)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(string(m.mirror), "accepted")
	accepted, _ := files.ReadStored(file, files.MiB)
	conn, err := bucket.Connect(login, m.settings.Bucket, m.now)
	switch {
	case err == nil && string(accepted) != login.Key:
		_ = files.WriteCached(file, []byte(login.Key))
	case bucket.KindOf(err) == bucket.Refused && string(accepted) == login.Key:
		err = bucket.Trouble{Kind: bucket.Revoked, Detail: "the server accepted these credentials before, and no longer does"}
	}
	return conn, err
}

// Check reads the bucket's state. It sends nothing.
func (m Client) Check(ctx context.Context) (bucket.Health, error) {
	conn, err := m.connect()
	if err != nil {
		return bucket.Health{}, err
	}
	defer conn.Close()
	return conn.Check(ctx)
}

// flush sends what waits. An item that the server rejects stays, and holds up no other.
func (m Client) flush(ctx context.Context, conn *bucket.Conn) (sent int, err error) {
	items, _ := m.box.Items() // Doctor reports a damaged one.
	for _, item := range items {
		switch removed, sendErr := m.send(ctx, conn, item); {
		case sendErr == nil:
			sent++
		case errors.Is(sendErr, outbox.ErrOvertaken):
			if removed && !item.Tick {
				m.notice(m.overtakenNotice(item))
			}
		case isAboutOneItem(sendErr):
			err = fmt.Errorf("%s: %w", item.Topic, sendErr)
		default:
			return sent, sendErr
		}
	}
	if err == nil {
		m.mirror.NoteRefusal(nil)
	}
	return sent, err
}

func isAboutOneItem(err error) bool {
	return bucket.KindOf(err) == bucket.Rejected || bucket.KindOf(err) == bucket.Forbidden
}

// send reports whether this call took the item out of the outbox. Of several processes that send one item, only one does.
func (m Client) send(ctx context.Context, conn *bucket.Conn, item outbox.Item) (removed bool, err error) {
	replaced, err := conn.Send(ctx, m.box, item, m.expiry)
	if text := m.replacedNotice(item, m.labelled(replaced, m.box.Origin())); text != "" && item.Value != "" && !item.Warned {
		m.notice(text)
	}
	if isAboutOneItem(err) {
		m.mirror.NoteRefusal(err)
	}
	if err == nil || errors.Is(err, outbox.ErrOvertaken) {
		removed, doneErr := m.box.Done(item)
		return removed, cmp.Or(doneErr, err)
	}
	return false, err
}

// Refusal says why the server does not take what waits in the outbox, if it has said.
func (m Client) Refusal() error { return m.mirror.Refusal() }

// Deliver sends one item of the outbox now, and brings the mirror up to date.
func (m Client) Deliver(ctx context.Context, item outbox.Item) error {
	conn, err := m.connect()
	if err != nil {
		return m.fail(err)
	}
	defer conn.Close()
	if _, err = m.send(ctx, conn, item); err == nil || errors.Is(err, outbox.ErrOvertaken) {
		// The item has arrived whatever happens here, and a huge bucket must not hold up its publisher.
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = m.copyOnce(ctx, conn)
	}
	return err
}

// Once sends the outbox, and brings the mirror up to date.
func (m Client) Once(ctx context.Context) (sent int, err error) {
	conn, err := m.connect()
	if err != nil {
		return 0, m.fail(err)
	}
	defer conn.Close()
	if sent, err = m.flush(ctx, conn); err == nil || isAboutOneItem(err) {
		_, damaged := m.box.Items()
		return sent, errors.Join(err, damaged, m.copyOnce(ctx, conn))
	}
	return sent, m.fail(err)
}

func (m Client) copyOnce(ctx context.Context, conn *bucket.Conn) error {
	view, err := m.open(ctx, conn)
	if err != nil {
		return err
	}
	defer view.Close()
	if _, err := m.reflect(view); err != nil {
		return err
	}
	return m.mirror.Copied()
}

// fail marks the mirror as out of date, and returns the cause.
func (m Client) fail(cause error) error {
	lasting := cause
	if bucket.KindOf(cause) == bucket.Unreachable {
		lasting = nil
	}
	_ = m.mirror.Fail(lasting) // Without its beat, it goes out of date by itself.
	return cause
}
