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
	// Expired has the topics that were still broken, or had missed a promise, when they expired.
	Expired []Item `json:"expired"`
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
	// Since is when it broke, and At when it recovered, finished or expired.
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
	output := func(t core.Topic) string { return checks.Failure(p, t) }
	r := build(report.Members, past{topics, entries, s.Reader(), output}, now.Add(-period), now)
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
			items = append(items, Item{Window: m.Name, Label: m.Label, Value: m.Words(), Where: m.Folder, At: m.Since})
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return b.At.Compare(a.At) })
	return items
}

func build(members []roster.Member, topics past, since, now time.Time) Recap {
	r := Recap{Since: since.UTC(), NeedsYou: []roster.Member{}, Broken: []Item{}, Expired: []Item{}, Recovered: []Item{}, Finished: []Item{}}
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
		m := windows[t.Window]
		return Item{Topic: t.Name, Window: m.Name, Label: m.Label, Value: t.Value, Where: cmp.Or(t.Project, t.Channel)}
	}
	r.addTopics(topics, item, now)
	return r
}
