// Package wait waits until a topic is as a script needs it.
//
// A script may deploy once a wait ends, so it ends only on what is known to be true. A mirror
// can be out of date or incomplete, so a verdict that rests on one is checked with the server.
package wait

import (
	"context"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/team/autosync"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/cmd/internal/team/share"
	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/watch"
)

const (
	// lookEvery catches what no watch tells of, such as a write on a network folder.
	lookEvery = 10 * time.Second
	// askEvery is the pause before the server is asked again while the mirror cannot be relied on.
	askEvery = 2 * time.Second
)

// A Condition is what a wait is for. The zero Condition is for any value.
type Condition struct {
	Level   core.Level
	Match   *regexp.Regexp
	Cleared bool
}

func (c Condition) holds(t core.Topic, now time.Time) bool {
	if c.Cleared || t.Value == "" {
		return c.Cleared && t.Value == ""
	}
	return (c.Level == "" || t.LevelAt(now) == c.Level) && (c.Match == nil || c.Match.MatchString(t.Value))
}

// A waiter follows the topics of one name.
type waiter struct {
	Condition
	name string
	view store.View
	// ask returns the topic as a channel's server has it.
	ask func(s store.Store, channel string) (core.Topic, error)
	// known has the topics of that name at the last look, and reliable says whether the mirrors were right then.
	known    []core.Topic
	reliable bool
	warned   bool
}

// For returns a topic once a condition holds for it, or ctx's error. Through the
// history it also sees a value that came and went between two looks.
func For(ctx context.Context, p paths.Paths, name string, c Condition) (core.Topic, error) {
	s, start := store.Open(p), time.Now()
	w := &waiter{Condition: c, name: strings.TrimSpace(name), view: store.NewView(p)}
	w.ask = func(s store.Store, channel string) (core.Topic, error) {
		return share.In(p, s.Config, channel).Ask(ctx, w.name)
	}
	all, _ := s.All(start) // The first look reports it.
	w.known = store.Named(all, name)
	reader, changed := history.NewReader(p, start).Only(w.name).WithOverdue(), watch.Folders(ctx, s.Folders()...)
	for ; ; s = store.Open(p) {
		_ = autosync.Want(p, s.Config, time.Now()) // Asking the server tells of any trouble.
		entries, _ := reader.Next()                // Without the history, the present still counts.
		topic, done, err := w.look(s, entries, time.Now())
		if done || err != nil {
			return topic, err
		}
		select {
		case <-ctx.Done():
			return core.Topic{}, ctx.Err()
		case <-changed:
		case <-time.After(w.pause(s, time.Now())):
		}
	}
}

// look reports whether the condition holds now, or held after one of the changes since the last look.
func (w *waiter) look(s store.Store, changes []history.Entry, now time.Time) (_ core.Topic, done bool, err error) {
	all, err := s.All(now)
	if err != nil {
		return core.Topic{}, false, err
	}
	before, wasReliable, channels := w.known, w.reliable, w.channels(s)
	w.known = store.Named(all, w.name)
	w.reliable = !slices.ContainsFunc(channels, func(channel string) bool {
		m := mirror.Of(s.Paths, channel)
		return !m.Current(now) || m.Partial()
	})
	for t := range w.replay(before, changes) {
		if w.holds(t, now) && (isLocal(t) || len(channels) == 0 || wasReliable && w.reliable && w.confirm(s, channels) != nil) {
			return t, true, nil
		}
	}
	t := w.view.Pick(w.known, w.name)
	// A config with a mistake may have lost the channel that has the topic.
	if !isLocal(t) && s.Config.Err != nil && w.Cleared {
		w.warn(fmt.Errorf("a clear cannot be confirmed until the config is mended: %w", s.Config.Err))
		return t, false, nil
	}
	if isLocal(t) || len(channels) == 0 || w.reliable && !w.holds(t, now) {
		return t, w.holds(t, now), nil
	}
	truth := w.confirm(s, channels)
	w.reliable = w.reliable && truth != nil
	if truth == nil {
		return t, false, nil
	}
	return *truth, w.holds(*truth, now), nil
}

// isLocal reports whether a topic is this machine's own, which no shared one can hide.
func isLocal(t core.Topic) bool { return t.Value != "" && t.Channel == "" }

// channels lists the shared channels from which a topic of the name would show.
func (w *waiter) channels(s store.Store) []string {
	return slices.DeleteFunc(s.Config.Shared(), func(name string) bool { return !glob.Match(s.Config.Channels[name].Show, w.name) })
}

// confirm returns the newest topic that the servers have, or nil if one of them cannot be asked.
func (w *waiter) confirm(s store.Store, channels []string) *core.Topic {
	var newest core.Topic
	for _, channel := range channels {
		t, err := w.ask(s, channel)
		if err != nil {
			w.warn(fmt.Errorf("%s: %w; waiting until it answers", channel, err))
			return nil
		}
		if t.Updated.After(newest.Updated) {
			newest = t
		}
	}
	return &newest
}

func (w *waiter) warn(err error) {
	if !w.warned {
		say.Warning(err)
	}
	w.warned = true
}

// replay yields the topic that showed here after each change. A topic that is there now
// although no change tells of it counts as having been there all along.
func (w *waiter) replay(before []core.Topic, changes []history.Entry) iter.Seq[core.Topic] {
	return func(yield func(core.Topic) bool) {
		topics := slices.Clone(before)
		for _, t := range w.known {
			if !slices.ContainsFunc(changes, func(e history.Entry) bool { return store.SameTopic(e.AsTopic(), t) }) {
				topics = append(without(topics, t), t)
			}
		}
		for _, e := range changes {
			changed := e.AsTopic()
			topics = without(topics, changed)
			if changed.Value != "" {
				topics = slices.Insert(topics, 0, changed)
			}
			if e.Restored {
				continue // It has not been reported again, and may be overdue. It is judged as it is now.
			}
			// Only what this change brought about is news. Any other topic is judged as it is now.
			if t := w.view.Pick(topics, w.name); w.view.Reaches(changed) && (t.Value == "" || t == changed) && !yield(t) {
				return
			}
		}
	}
}

func without(topics []core.Topic, gone core.Topic) []core.Topic {
	return slices.DeleteFunc(topics, func(t core.Topic) bool { return store.SameTopic(t, gone) })
}

// pause is the time until a topic may change by itself, by going overdue or by expiring.
func (w *waiter) pause(s store.Store, now time.Time) time.Duration {
	pause := lookEvery
	if !w.reliable {
		pause = askEvery
	}
	for _, t := range w.known {
		for _, after := range []time.Duration{t.Promise(), time.Duration(s.Reader().Life(t))} {
			if left := after - max(now.Sub(t.LastSeen()), 0); left >= 0 && left < pause {
				pause = left + time.Millisecond
			}
		}
	}
	return pause
}
