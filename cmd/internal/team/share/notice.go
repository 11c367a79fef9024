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

	"github.com/topicline/topicline/cmd/internal/team/outbox"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

const (
	maxNoticeBytes = 8 << 10
	// glanceTime is how long a publish waits to learn what it will replace. After a failure, none asks for offlineTime.
	glanceTime  = time.Second
	offlineTime = time.Minute
)

// A notice is what became of a change that was sent after its publisher had gone. It is kept until someone here is told.
func (m Client) noticeFile() string { return filepath.Join(string(m.mirror), "notices") }

func (m Client) notice(text string) {
	_ = files.AppendLines(m.noticeFile(), []byte(text+"\n"), maxNoticeBytes, files.WriterWait) // The change itself is settled.
}

// Notices says what became of earlier changes, or is nil.
func (m Client) Notices() error {
	text, _ := files.ReadStored(m.noticeFile(), files.MiB)
	if len(text) == 0 {
		return nil
	}
	return errors.New(strings.TrimSpace(string(text)))
}

// TakeNotices is Notices for a caller that will show them, so that they are not shown again.
func (m Client) TakeNotices() error {
	if m.Notices() == nil {
		return nil
	}
	if unlock, err := files.Lock(m.noticeFile(), time.Second); err == nil {
		defer unlock()
	}
	defer func() { _ = os.Remove(m.noticeFile()) }()
	return m.Notices()
}

func (m Client) overtakenNotice(item outbox.Item) string {
	return fmt.Sprintf("%s: %q was not sent, because %s had a later change by then",
		item.Topic, printable.Short(cmp.Or(item.Value, "(cleared)"), 40), m.Channel)
}

// replacedNotice is empty unless an item takes the place of another member's error, and so hides it.
func (m Client) replacedNotice(item outbox.Item, old core.Topic) string {
	isTeammates := old.From != "" && old.From != item.From
	isError := old.Value != "" && old.LevelAt(m.now()) == core.Error && !m.expiry.Expired(old, m.now())
	if !isTeammates || !isError || item.Value == old.Value || item.RestoredBy != "" {
		return ""
	}
	value := printable.Short(old.Value, 40)
	if old.Overdue(m.now()) {
		value += " (overdue)"
	}
	return fmt.Sprintf("%s: this replaced the error %q of %s in %s; to keep both, give each machine's topic a name of its own",
		item.Topic, value, old.From, m.Channel)
}

// Shown returns some topics as the team sees them now, by name. It asks the server, briefly, only if no sync keeps the mirror current.
func (m Client) Shown(names []string) map[string]core.Topic {
	if !m.mirror.Current(m.now()) && !m.mirror.FailedSince(m.now().Add(-offlineTime)) {
		ctx, cancel := context.WithTimeout(context.Background(), glanceTime)
		defer cancel()
		answer := make(chan map[string]core.Topic, 1)
		go func() { answer <- m.getAll(ctx, names) }() // No context can end the making of a connection.
		select {
		case shown := <-answer:
			if shown != nil {
				return shown
			}
		case <-ctx.Done():
		}
	}
	return byName(m.mirror.AsPublished())
}

// getAll returns nil if the server cannot be asked.
func (m Client) getAll(ctx context.Context, names []string) map[string]core.Topic {
	conn, err := m.connect()
	if err != nil {
		return nil
	}
	defer conn.Close()
	shown := map[string]core.Topic{}
	for _, name := range names {
		e, err := conn.Get(ctx, name)
		if err != nil {
			return nil
		}
		shown[name] = m.labelled(e, m.box.Origin())
	}
	return shown
}
