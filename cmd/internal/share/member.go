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

	"github.com/topicline/topicline/cmd/internal/bucket"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/mirror"
	"github.com/topicline/topicline/cmd/internal/outbox"
	"github.com/topicline/topicline/cmd/internal/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

// A Member is this machine in one shared channel.
type Member struct {
	// Channel is the channel's name.
	Channel  string
	settings config.Channel
	mirror   mirror.Mirror
	box      outbox.Box
	expiry   core.Registry
	history  bool
	now      func() time.Time
}

// In returns this machine as a member of a channel that is in the store's config.
func In(s store.Store, channel string) Member {
	settings := s.Config.Channels[channel]
	if settings.Name == "" {
		host, _ := os.Hostname()
		settings.Name, _, _ = strings.Cut(host, ".")
	}
	settings.Name = bucket.Sender(settings.Name)
	return Member{
		Channel: channel, settings: settings, mirror: mirror.Of(s.Paths, channel), box: outbox.In(s.Paths.Shared(channel)),
		expiry: s.Reader(), history: s.Config.History, now: time.Now,
	}
}

// Queue puts a change into the outbox, from where a sync sends it. It is from this machine unless someone is named.
func (m Member) Queue(c core.Change, from string) (outbox.Item, error) {
	item := outbox.Item{At: m.now(), From: cmp.Or(from, m.settings.Name), Topic: c.Topic}
	if !c.Clears() {
		item.Value, item.Until, item.URL, item.Tick = c.Value, c.Until.UTC(), c.URL, c.InPlace
		item.Size, item.TTL, item.Expect = c.Size, (*time.Duration)(c.TTL), (*time.Duration)(c.Expect)
		if c.Level != core.Info {
			item.Level = c.Level
		}
	}
	return m.box.Put(item)
}

// Waiting returns what is in the outbox.
func (m Member) Waiting() ([]outbox.Item, error) { return m.box.Items() }

// connect tells credentials that were revoked from those that never worked.
func (m Member) connect() (*bucket.Conn, error) {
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

// Check reports whether the bucket can be read and whether it exists. It sends nothing.
func (m Member) Check(ctx context.Context) (exists bool, err error) {
	conn, err := m.connect()
	if err != nil {
		return false, err
	}
	defer conn.Close()
	return conn.Check(ctx)
}

// flush sends what waits. An item that the server rejects stays, and holds up no other.
func (m Member) flush(ctx context.Context, conn *bucket.Conn) (sent int, err error) {
	items, _ := m.box.Items() // Doctor reports a damaged one.
	for _, item := range items {
		switch sendErr := m.send(ctx, conn, item); {
		case sendErr == nil || errors.Is(sendErr, bucket.ErrOvertaken):
			sent++
		case isAboutOneItem(sendErr):
			err = fmt.Errorf("%s: %w", item.Topic, sendErr)
		default:
			return sent, sendErr
		}
	}
	return sent, err
}

func isAboutOneItem(err error) bool {
	return bucket.KindOf(err) == bucket.Rejected || bucket.KindOf(err) == bucket.Forbidden
}

func (m Member) send(ctx context.Context, conn *bucket.Conn, item outbox.Item) error {
	err := conn.Send(ctx, m.box, item, m.expiry)
	if err == nil || errors.Is(err, bucket.ErrOvertaken) {
		return cmp.Or(m.box.Done(item), err)
	}
	return err
}

// Deliver sends one item of the outbox now, and brings the mirror up to date.
func (m Member) Deliver(ctx context.Context, item outbox.Item) error {
	conn, err := m.connect()
	if err != nil {
		return m.fail(err)
	}
	defer conn.Close()
	if err = m.send(ctx, conn, item); err == nil || errors.Is(err, bucket.ErrOvertaken) {
		// The item has arrived whatever happens here, and a huge bucket must not hold up its publisher.
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = m.copyOnce(ctx, conn)
	}
	return err
}

// Once sends the outbox, and brings the mirror up to date.
func (m Member) Once(ctx context.Context) (sent int, err error) {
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

func (m Member) copyOnce(ctx context.Context, conn *bucket.Conn) error {
	view, err := conn.Open(ctx, m.wants)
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
func (m Member) fail(cause error) error {
	lasting := cause
	if bucket.KindOf(cause) == bucket.Unreachable {
		lasting = nil
	}
	_ = m.mirror.Fail(lasting) // Without its beat, it goes out of date by itself.
	return cause
}
