package recap

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/core"
)

type topicKey struct {
	name, project, channel string
	window                 int
}

func keyOf(t core.Topic) topicKey { return topicKey{t.Name, t.Project, t.Channel, t.Window} }

// A story is what the history tells of one topic.
type story struct {
	// broke is the first of the errors that it is in, or was last in. recovered is what ended those.
	broke, recovered history.Entry
	// last is its latest publish or clear, and changed is when that was first said.
	last      history.Entry
	changed   time.Time
	lastError string
	// hasLapsed is set if the topic has expired since it broke. Its next error then has an age of its own, as in the registry.
	hasLapsed bool
}

func (s story) isBroken() bool { return s.broke.Topic != "" && s.recovered.Topic == "" }

// lastTopic is the topic as its latest publish or clear left it.
func (s story) lastTopic() core.Topic {
	t := s.last.AsTopic()
	t.TTL, t.Expect = s.last.TTL, s.last.Expect
	return t
}

func (s story) with(e history.Entry, expiry core.Registry) story {
	if s.isBroken() && !e.Repeated && expiry.Expired(s.lastTopic(), e.Time) {
		s.hasLapsed = true
	}
	isError := e.Level == core.Error && e.Value != ""
	// A run that is going on, or has no verdict, does not show that anything is mended.
	hasNoVerdict := e.Value != "" && e.Level != core.OK && (e.Publisher == "run" || e.Publisher == "check")
	if isError && (!s.isBroken() || s.hasLapsed) {
		s.broke, s.recovered = e, history.Entry{}
		s.hasLapsed = false
	} else if !isError && !hasNoVerdict && s.isBroken() {
		s.recovered = e
	}
	if isError {
		s.lastError = withOverdue(e.Value, e.Overdue)
	}
	if !e.Overdue {
		s.last = e
	}
	if !e.Repeated {
		s.changed = e.Time
	}
	return s
}

func stories(entries []history.Entry, expiry core.Registry) map[topicKey]story {
	all, beforeLast := map[topicKey]story{}, map[topicKey]story{}
	for _, e := range entries {
		key := keyOf(e.AsTopic())
		if e.Restored {
			all[key] = beforeLast[key] // The clear never happened.
		} else {
			beforeLast[key], all[key] = all[key], all[key].with(e, expiry)
		}
	}
	return all
}

func withOverdue(value string, isOverdue bool) string {
	if isOverdue {
		return value + " (overdue)"
	}
	return value
}

// A past is what is known of the topics.
type past struct {
	live    []core.Topic
	entries []history.Entry
	// expiry has the user's ttl.
	expiry core.Registry
	// output returns the last lines of a check that has failed.
	output func(core.Topic) string
	// channels says which local topics each shared channel gets a copy of.
	channels map[string]config.Channel
}

// originalOf returns the local topic whose publishes are copied to a shared one, if there can be one.
func (p past) originalOf(t core.Topic) (key topicKey, isShared bool) {
	return topicKey{name: t.Name}, t.Channel != "" && glob.Match(p.channels[t.Channel].Share, t.Name)
}

// isCopy reports whether a shared topic only repeats a local one.
func (p past) isCopy(t core.Topic) bool {
	original, isShared := p.originalOf(t)
	isOriginal := func(local core.Topic) bool { return keyOf(local) == original && local.Value == t.Value }
	return isShared && t.From == "" && slices.ContainsFunc(p.live, isOriginal)
}

// stories leaves out a shared topic that a local one has replaced since. The history has no entry for a copy, so that story lacks its end.
func (p past) stories() map[topicKey]story {
	all := stories(p.entries, p.expiry)
	maps.DeleteFunc(all, func(_ topicKey, s story) bool {
		original, isShared := p.originalOf(s.last.AsTopic())
		return isShared && s.isBroken() && all[original].last.Time.After(s.last.Time)
	})
	return all
}

// addTopics lists what is broken, and what has expired broken, recovered or finished in the recap's period.
func (r *Recap) addTopics(p past, item func(core.Topic) Item, now time.Time) {
	told := p.stories()
	for _, t := range p.live {
		s := told[keyOf(t)]
		if t.Value == "" {
			continue
		}
		delete(told, keyOf(t))
		if p.isCopy(t) {
			continue
		}
		runsAgain := s.isBroken() && !s.hasLapsed && s.last.Publisher == "run" && t.LevelAt(now) == core.Info
		if t.LevelAt(now) != core.Error && !checks.IsBroken(t) && !runsAgain {
			r.addIfMended(s, item)
			continue
		}
		i := item(t)
		i.Value, i.Since, i.Output = withOverdue(t.Value, t.Overdue(now)), t.SinceAt(now), p.output(t)
		// The history knows more if an earlier release has published the topic since it broke.
		if s.isBroken() && s.broke.Time.Before(i.Since) {
			i.Since = s.broke.Time
		}
		r.Broken = append(r.Broken, i)
	}
	for _, s := range told {
		t := s.lastTopic()
		expiredBroken := t.Value != "" && p.expiry.Expired(t, now) && (s.isBroken() || t.Overdue(now))
		if !expiredBroken {
			r.addIfMended(s, item)
			continue
		}
		i := item(t)
		i.Value, i.Since, i.At = withOverdue(t.Value, true), t.SinceAt(now), t.Updated.Add(time.Duration(p.expiry.Life(t)))
		if s.isBroken() {
			i.Value, i.Since = s.lastError, s.broke.Time
		}
		if i.At.After(r.Since) || i.Since.After(r.Since) {
			r.Expired = append(r.Expired, i)
		}
	}
	latestFirst := func(a, b Item) int {
		return cmp.Or(b.At.Compare(a.At), a.Since.Compare(b.Since), cmp.Compare(a.Topic, b.Topic))
	}
	for _, items := range [][]Item{r.Broken, r.Expired, r.Recovered, r.Finished} {
		slices.SortFunc(items, latestFirst)
	}
}

func (r *Recap) addIfMended(s story, item func(core.Topic) Item) {
	switch i := item(s.last.AsTopic()); {
	case s.recovered.Time.After(r.Since):
		i.Error, i.Since, i.At = s.lastError, s.broke.Time, s.recovered.Time
		i.warns = s.last.Level == core.Warn && s.last.Value != ""
		r.Recovered = append(r.Recovered, i)
	case s.last.Level == core.OK && s.changed.After(r.Since):
		i.At = s.changed
		r.Finished = append(r.Finished, i)
	}
}
