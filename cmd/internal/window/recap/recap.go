// Package recap answers "what did I miss?" from the windows, the topics and their history.
package recap

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
)

// UsualPeriod is how far a recap looks back unless it is told otherwise.
const UsualPeriod = 12 * time.Hour

// A Recap covers every project. What needs a person or is broken is in it however old it is.
type Recap struct {
	Since     time.Time       `json:"since"`
	NeedsYou  []roster.Member `json:"needs_you"`
	Broken    []Item          `json:"broken"`
	Recovered []Item          `json:"recovered"`
	Finished  []Item          `json:"finished"`
	// Unfinished has the windows that have ended in the middle of a turn.
	Unfinished []Item `json:"unfinished"`
	// Unknown says what cannot be known of the windows, each with its cure.
	Unknown []string `json:"unknown"`
	// Errors says what could not be looked at.
	Errors []string `json:"errors"`
}

// An Item is a topic, or a window that has finished.
type Item struct {
	Topic  string `json:"topic,omitempty"`
	Window string `json:"window,omitempty"`
	Label  string `json:"label,omitempty"`
	// Value is what it says now. Error is what it said while it was broken, if it has recovered.
	Value string `json:"value"`
	Error string `json:"error,omitempty"`
	// Where is its project or its shared channel.
	Where string `json:"where,omitempty"`
	// Since is when it broke, and At when it recovered or finished.
	Since time.Time `json:"since,omitzero"`
	At    time.Time `json:"at,omitzero"`
	// Output is the last lines of a check that failed.
	Output string `json:"output,omitempty"`
}

// Gather reads all that a recap needs.
func Gather(ctx context.Context, p paths.Paths, period time.Duration) Recap {
	s := store.Open(p)
	report := fleet.Look(ctx, p, s.Config, fleet.AskDue)
	lagging := s.CatchUp()
	now := time.Now()
	topics, topicsErr := s.All(now)
	entries, historyErr := history.NewReader(p, time.Time{}).WithOverdue().Next()
	r := build(report.Members, topics, entries, now.Add(-period), now, func(t core.Topic) string { return checks.Failure(p, t) })
	r.Errors = report.Errors
	r.Unknown = report.Unknown
	r.Unfinished = unfinished(report.Unfinished, r.Since)
	if !s.Config.History {
		historyErr = errors.New("history = false in the config, so what recovered is not known")
	}
	for _, err := range []error{s.Config.Err, lagging, topicsErr, historyErr} {
		if err != nil {
			r.Errors = append(r.Errors, err.Error())
		}
	}
	return r
}

func unfinished(windows []roster.Member, since time.Time) []Item {
	items := []Item{}
	for _, m := range slices.Backward(windows) {
		if m.Since.After(since) {
			items = append(items, Item{Window: m.Name, Value: m.Words(), Where: m.Folder, At: m.Since})
		}
	}
	return items
}

type topicKey struct {
	name, project, channel string
	window                 int
}

func keyOf(t core.Topic) topicKey { return topicKey{t.Name, t.Project, t.Channel, t.Window} }

// A story is what the history tells of one topic.
type story struct {
	// broke is the first of the errors that it is in, or was last in. recovered is what ended those.
	broke, recovered, last history.Entry
	lastError              string
}

func (s story) isBroken() bool { return s.broke.Topic != "" && s.recovered.Topic == "" }

func stories(entries []history.Entry) map[topicKey]story {
	all := map[topicKey]story{}
	for _, e := range entries {
		s := all[keyOf(e.AsTopic())]
		switch isError := e.Level == core.Error && e.Value != ""; {
		case isError && !s.isBroken():
			s.broke, s.recovered, s.lastError = e, history.Entry{}, e.Text()
		case isError:
			s.lastError = e.Text()
		// A run that is going on, or has no verdict, does not show that anything is mended.
		case s.isBroken() && (e.Level == core.OK || e.Value == "" || e.Publisher != "run" && e.Publisher != "check"):
			s.recovered = e
		}
		s.last = e
		all[keyOf(e.AsTopic())] = s
	}
	return all
}

func build(
	members []roster.Member,
	topics []core.Topic,
	entries []history.Entry,
	since, now time.Time,
	output func(core.Topic) string,
) Recap {
	r := Recap{Since: since.UTC(), NeedsYou: []roster.Member{}, Broken: []Item{}, Recovered: []Item{}, Finished: []Item{}}
	windows := map[int]roster.Member{}
	for _, m := range members {
		if m.PID != 0 {
			windows[m.Number()] = m
		}
		// The line has stopped showing it, but the person has still missed it.
		if m.Lapsed != nil && m.Lapsed.Since.After(since) {
			m = *m.Lapsed
		}
		if m.Waits() || m.Reason == roster.Quiet {
			r.NeedsYou = append(r.NeedsYou, m)
		} else if m.Reason == roster.Finished {
			r.Finished = append(r.Finished, Item{Window: m.Name, Label: m.Label, Value: m.Said, Where: m.Folder, At: m.Since})
		}
	}
	item := func(t core.Topic) Item {
		return Item{Topic: t.Name, Window: windows[t.Window].Name, Label: windows[t.Window].Label, Value: t.Value, Where: cmp.Or(t.Project, t.Channel)}
	}
	told := stories(entries)
	for _, t := range topics {
		if isBroken := t.LevelAt(now) == core.Error || checks.IsBroken(t); t.Value == "" || !isBroken {
			continue
		}
		i := item(t)
		i.Since, i.Output = t.Updated, output(t)
		if s := told[keyOf(t)]; s.isBroken() {
			i.Since = s.broke.Time
		} else if t.Overdue(now) {
			i.Since = t.LastSeen().Add(t.Promise())
		}
		if t.Overdue(now) {
			i.Value += " (overdue)"
		}
		r.Broken = append(r.Broken, i)
		delete(told, keyOf(t))
	}
	for _, s := range told {
		switch i := item(s.last.AsTopic()); {
		case s.recovered.Time.After(since):
			i.Error, i.Since, i.At = s.lastError, s.broke.Time, s.recovered.Time
			r.Recovered = append(r.Recovered, i)
		case s.last.Level == core.OK && s.last.Time.After(since):
			i.At = s.last.Time
			r.Finished = append(r.Finished, i)
		}
	}
	latestFirst := func(a, b Item) int {
		return cmp.Or(b.At.Compare(a.At), a.Since.Compare(b.Since), cmp.Compare(a.Topic, b.Topic))
	}
	for _, items := range [][]Item{r.Broken, r.Recovered, r.Finished} {
		slices.SortFunc(items, latestFirst)
	}
	return r
}
