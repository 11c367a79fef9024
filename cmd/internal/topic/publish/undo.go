package publish

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/outbox"
	"github.com/topicline/topicline/cmd/internal/team/share"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
)

// revert takes a write back, unless the topic has changed since.
func (p *Publisher) revert(at place, done core.Receipt, publisher string) error {
	s, topic, outcome := store.Open(p.Paths), cmp.Or(done.After, done.Before), ErrOvertaken
	err := at.Edit(func(live []core.Topic) []core.Topic {
		var present core.Topic
		others := slices.DeleteFunc(slices.Clone(live), func(t core.Topic) bool {
			if store.SameTopic(t, topic) {
				present = t
			}
			return store.SameTopic(t, topic)
		})
		if present != done.After {
			return live
		}
		outcome = nil
		if done.Before.Name == "" {
			return others
		}
		return append(others, done.Before)
	}, func() {
		switch {
		case outcome != nil:
		case done.Before.Value == "":
			say.Warning(p.record(s, at, publisher, core.Receipt{Before: done.After, After: done.Before}))
		case s.Config.History:
			say.Warning(history.Append(paths.HistoryIn(at.folder), history.PutBack(at.own(done.Before), p.Paths.Project, publisher, time.Now())))
		}
	}, time.Time{})
	if err = cmp.Or(err, outcome); err == nil {
		_, warning := p.queueShared(s, true, at.own(topic))
		say.Warning(warning)
	}
	return err
}

func (p *Publisher) undoShared(ctx context.Context, m share.Client, done outbox.Item, replaced bucket.Entry) error {
	item, err := m.QueueUndo(done, replaced)
	if err == nil {
		err = m.Deliver(ctx, item)
	}
	if bucket.KindOf(err) != bucket.Unreachable {
		return err
	}
	_, _, err = m.Show(item, "")
	return errors.Join(err, p.startSync())
}
