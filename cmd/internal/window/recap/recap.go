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
	NeedsYou  []roster.Window `json:"needs_you"`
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

	// warns is set if it has recovered only as far as a warning.
	warns bool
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
	r := build(report.Windows, past{topics, entries, s.Reader(), output, s.Config.Channels}, now.Add(-period), now)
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

func unfinished(windows []roster.Window, since time.Time) []Item {
	items := []Item{}
	for _, w := range slices.Backward(windows) {
		if w.Since.After(since) {
			items = append(items, Item{Window: w.Name, Label: w.Label, Value: w.Words(), Where: w.Folder, At: w.Since})
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return b.At.Compare(a.At) })
	return items
}

func build(open []roster.Window, topics past, since, now time.Time) Recap {
	r := Recap{Since: since.UTC(), NeedsYou: []roster.Window{}, Broken: []Item{}, Expired: []Item{}, Recovered: []Item{}, Finished: []Item{}}
	windows := map[int]roster.Window{}
	for _, w := range open {
		if w.PID != 0 {
			windows[w.Number()] = w
		}
		// The line has stopped showing it, but the person has still missed it.
		if w.Lapsed != nil && w.Lapsed.Since.After(since) {
			w = *w.Lapsed
		}
		if w.Waits() || w.Reason == roster.Quiet {
			r.NeedsYou = append(r.NeedsYou, w)
		} else if w.Reason == roster.Finished {
			r.Finished = append(r.Finished, Item{Window: w.Name, Label: w.Label, Value: w.Said, Where: w.Folder, At: w.Since})
		}
	}
	item := func(t core.Topic) Item {
		w := windows[t.Window]
		return Item{Topic: t.Name, Window: w.Name, Label: w.Label, Value: t.Value, Where: cmp.Or(t.Project, t.Channel)}
	}
	r.addTopics(topics, item, now)
	return r
}
