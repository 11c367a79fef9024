package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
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
	if change.Scope == core.Project || change.Scope == core.Repo {
		return Result{}, InvalidError{fmt.Errorf("a topic in %s shows on every member's line, so it takes no scope %s", name, change.Scope)}
	}
	m := share.In(s.Paths, s.Config, name)
	item, err := m.Queue(change, r.From)
	if err != nil {
		return Result{}, failed(newEvent(change), name, err)
	}
	before, after, warning := m.Show(item, r.Publisher)
	if r.InOrder != nil {
		r.InOrder()
	}
	before.Name, after.Size = change.Topic, cmp.Or(max(after.Size, 0), s.Config.Size) // The mirror may not know all that is set.
	result := Result{Text: describe(change, core.Receipt{Before: before, After: after}, s.Config.Options(0).Ruler), Warning: warning}
	switch err := m.Deliver(ctx, item); {
	case err == nil:
		result.Text += " (sent to " + name + ")"
	case errors.Is(err, bucket.ErrOvertaken):
		result.Text = change.Topic + ": " + name + " already has a newer value, which stays"
	case bucket.KindOf(err) == bucket.Unreachable:
		result.Text += " (queued in the outbox, to be sent later; " + name + " is offline or " + err.Error() + ")"
		result.Queued, result.Warning = true, errors.Join(warning, p.startSync())
	default:
		return Result{}, fmt.Errorf("%w; it waits in the outbox, and topicline doctor says what to do", failed(newEvent(change), name, err))
	}
	if local, found, _ := s.Find(change.Topic, time.Now()); found && local.Channel == "" && !change.Clears() {
		result.Text += " (hidden here by a local topic of that name)"
	}
	return result, nil
}

func (p *Publisher) startSync() error {
	if p.Syncs {
		return nil
	}
	return autosync.Start(p.Paths)
}

// queueShared puts global topics, as they now are, into the outbox of each channel that shares
// their names. It returns those channels, and waits for no network.
func (p *Publisher) queueShared(s store.Store, topics ...core.Topic) (channels []string, err error) {
	for _, name := range s.Config.Shared() {
		for _, t := range topics {
			if t.Project != "" || !glob.Match(s.Config.Channels[name].Share, t.Name) {
				continue
			}
			if t.Run.Live {
				t.Expect = core.Duration(time.Minute) // Others cannot see the command, and must notice if its reports stop.
			}
			m := share.In(s.Paths, s.Config, name)
			item, queueErr := m.Queue(core.Change{
				Topic:   t.Name,
				Value:   t.Value,
				Level:   t.Level,
				Size:    &t.Size,
				TTL:     &t.TTL,
				Expect:  &t.Expect,
				Until:   t.Until,
				URL:     t.URL,
				InPlace: !t.Seen.IsZero(),
			}, "")
			if queueErr != nil {
				err = fmt.Errorf("%s is not shared with %s: %w", t.Name, name, queueErr)
				continue
			}
			if t.Value == "" {
				// Otherwise the shared copy, which the local topic hid, would show until the clear has arrived.
				_, _, _ = m.Show(item, "")
			}
			channels = append(channels, name)
		}
	}
	if len(channels) > 0 {
		err = errors.Join(err, p.startSync())
	}
	return slices.Compact(channels), err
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
	say.Warning(s.CatchUp())
	for _, t := range mirror.Of(s.Paths, channel).Read(s.Reader(), time.Now()) {
		if glob.Match(patterns, t.Name) {
			result, err := p.Publish(ctx, Request{Topic: t.Name, Channel: channel})
			if err != nil {
				return results, err
			}
			results = append(results, result)
		}
	}
	return results, nil
}
