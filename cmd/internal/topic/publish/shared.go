package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/team/autosync"
	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/cmd/internal/team/share"
	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
)

// sendShared publishes to a shared channel. Once the change is in the outbox it is not lost.
func (p *Publisher) sendShared(ctx context.Context, s store.Store, name string, r Request, change core.Change) (Result, error) {
	if scope := option(r.Scope); scope != "" && scope != string(core.Global) {
		return Result{}, InvalidError{fmt.Errorf("a topic in %s shows on every member's line, so it takes no scope %s", name, scope)}
	}
	m := share.In(s.Paths, s.Config, name)
	var replaced bucket.Entry
	if r.Undoable {
		replaced = m.Present(ctx, change.Topic)
	}
	item, err := m.Queue(change, r.From)
	if err != nil {
		return Result{}, failed(newEvent(change), name, err)
	}
	before, after, warning := m.Show(item, r.Publisher)
	if r.InOrder != nil {
		r.InOrder()
	}
	before.Name, after.Size = change.Topic, cmp.Or(after.Size, s.Config.Size) // The mirror may not know all that is set.
	result := Result{
		Text:    describe(change, core.Receipt{Before: before, After: after}, s.Config.Options(0).Ruler),
		Warning: errors.Join(warning, cmp.Or(bucketLifeWarning(change, after), lifeWarning(s, change, after))),
		Changed: true,
	}
	if r.Undoable {
		result.Undo = func(ctx context.Context) error { return p.undoShared(ctx, m, item, replaced) }
	}
	switch err := m.Deliver(ctx, item); {
	case err == nil:
		result.Text += " (sent to " + name + ")"
	case errors.Is(err, ErrOvertaken):
		result.Text, result.Undo = change.Topic+": "+name+" already has a newer value, which stays", nil
	case bucket.KindOf(err) == bucket.Unreachable:
		result.Text += " (queued in the outbox, to be sent later; " + name + " is offline or " + err.Error() + ")"
		result.Queued, result.Warning = true, errors.Join(result.Warning, p.startSync())
	default:
		_ = p.startSync() // It sends the item once the trouble is mended, and the error below matters more.
		return Result{}, fmt.Errorf("%w; it waits in the outbox, and topicline doctor says what to do", failed(newEvent(change), name, err))
	}
	result.Warning = errors.Join(result.Warning, m.TakeNotices())
	if local, found, _ := s.Find(change.Topic, time.Now()); found && local.Channel == "" && !change.Clears() {
		result.Text += " (hidden here by a local topic of that name)"
	}
	return result, nil
}

// bucketLifeWarning tells a publisher that the bucket will drop its topic before the moment that it has asked for.
func bucketLifeWarning(change core.Change, t core.Topic) error {
	const text = "%s will expire after %v, which is the most for a shared topic, before %s"
	switch life := core.Duration(bucket.MaxLife); {
	case t.Value == "":
		return nil
	case change.Expect != nil && t.Promise() >= bucket.MaxLife:
		return fmt.Errorf(text, t.Name, life, "it can go overdue; report more often, with a shorter expect")
	case t.Until.Sub(t.LastSeen()) > bucket.MaxLife:
		return fmt.Errorf(text, t.Name, life, "its countdown ends; publish it again by then")
	default:
		return nil
	}
}

func (p *Publisher) startSync() error {
	if p.Syncs {
		return nil
	}
	return autosync.Start(p.Paths)
}

// queueShared puts global topics, as the registry now has them, into the outbox of each channel that
// shares their names. It returns those channels, and what the publisher should know. It does not wait for the sending.
func (p *Publisher) queueShared(s store.Store, restored bool, changed ...core.Topic) (channels []string, warning error) {
	for _, channel := range s.Config.Shared() {
		var names []string
		for _, t := range changed {
			if t.Scope() == core.Global && glob.Match(s.Config.Channels[channel].Share, t.Name) {
				names = append(names, t.Name)
			}
		}
		if len(names) == 0 {
			continue
		}
		m := share.In(s.Paths, s.Config, channel)
		copies := share.Copies{Read: func() ([]core.Topic, error) { return globalTopics(s, names) }, Restored: restored}
		if isProgress := changed[0].Run.Live && !changed[0].Seen.IsZero(); !isProgress {
			copies.Over = m.Shown(names)
			warning = errors.Join(warning, m.TakeNotices())
		}
		items, replaced, err := m.QueueCopies(copies)
		if err != nil {
			err = fmt.Errorf("%.200s is not shared with %s: %w", strings.Join(names, ", "), channel, err)
		}
		warning = errors.Join(warning, replaced, err)
		for _, item := range items {
			if item.Value == "" {
				// Otherwise the shared copy, which the local topic hid, would show until the clear has arrived.
				_, _, _ = m.Show(item, "")
			}
		}
		if len(items) > 0 {
			channels = append(channels, channel)
		}
	}
	if len(channels) > 0 {
		warning = errors.Join(warning, p.startSync())
	}
	return channels, warning
}

// globalTopics returns a topic for each name, which has no value if the registry lacks it.
func globalTopics(s store.Store, names []string) (topics []core.Topic, err error) {
	all, err := s.Writer().Read(time.Now())
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		topic := core.Topic{Name: name}
		if i := slices.IndexFunc(all, func(t core.Topic) bool { return store.SameTopic(t, topic) }); i >= 0 {
			topic = all[i]
		}
		topics = append(topics, topic)
	}
	return topics, nil
}

// sharedHint explains why a topic that was cleared here still shows.
func sharedHint(s store.Store, topic string) string {
	if len(s.Config.Shared()) > 0 {
		if t, found, _ := s.Find(topic, time.Now()); found && t.Channel != "" {
			return fmt.Sprintf("; the shared topic of that name stays until it is cleared with channel %q", t.Channel)
		}
	}
	return ""
}

// ClearShared clears the topics of a shared channel whose names match a pattern, and says how each went.
func (p *Publisher) ClearShared(ctx context.Context, channel string, patterns []string) (results []Result, err error) {
	s, channel := store.Open(p.Paths), option(channel)
	if s.Config.Channels[channel].Type != config.NATS {
		return nil, cmp.Or(s.Config.Err, fmt.Errorf("%.40q is not a shared channel", channel))
	}
	if err := glob.Check(patterns...); err != nil {
		return nil, err
	}
	for more := true; more; {
		var names []string
		if names, more, err = share.In(s.Paths, s.Config, channel).Names(ctx, patterns); err != nil {
			say.Warning(fmt.Errorf("%s: %w; only the topics that this machine knows of are cleared", channel, err))
		}
		// The mirror also has what this machine has yet to send.
		for _, t := range mirror.Of(s.Paths, channel).Read(s.Reader(), time.Now()) {
			if glob.Match(patterns, t.Name) {
				names = append(names, t.Name)
			}
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			result, err := p.Publish(ctx, Request{Topic: name, Channel: channel})
			if err != nil {
				return results, err
			}
			results = append(results, result)
		}
	}
	return results, nil
}
