package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// store publishes to the status line.
//
// The history is written under the registry's lock, which keeps it in order. Sharing can
// be slow, so it comes after the lock, and goes by what the registry holds by then.
func (p *Publisher) store(s store.Store, r Request, change core.Change) (Result, error) {
	at, err := placeFor(s, r, &change)
	if err != nil {
		return Result{}, err
	}
	var historyErr, shareErr error
	change.Stored = func(receipt core.Receipt) { historyErr = p.record(s, at, r.Publisher, receipt) }
	receipt, err := at.Publish(change, time.Time{})
	if err != nil {
		return Result{}, p.Paths.ExplainRefusal(err)
	}
	done := receipt
	receipt.Before, receipt.After = at.own(receipt.Before), at.own(receipt.After)
	var sharedWith []string
	changed := receipt.Before != receipt.After
	// A job on a fresh machine can clear what an earlier one shared.
	clearsUnset := change.Clears() && len(change.OnlyOver) == 0 && cmp.Or(change.Scope, core.Global) == core.Global
	if topic := cmp.Or(receipt.After, receipt.Before, at.own(core.Topic{Name: change.Topic})); changed || clearsUnset {
		sharedWith, shareErr = p.queueShared(s, false, topic)
	}
	result := Result{Text: describe(change, receipt, s.Config.Options(0).Ruler) + replacedError(s, change.Project, receipt), Changed: changed}
	result.Before = receipt.Before
	result.Warning = errors.Join(setAsideWarning(receipt), historyErr, shareErr, lifeWarning(s, change, receipt.After))
	if len(sharedWith) > 0 {
		result.Text += " (sharing with " + strings.Join(sharedWith, ", ") + ")"
	} else if change.Clears() {
		result.Text += sharedHint(s, change.Topic)
	}
	if changed && r.Undoable {
		result.Undo = func(context.Context) error { return p.revert(at, done, r.Publisher) }
	}
	known := receipt.Before
	if known.Run.Live && !receipt.After.Run.Live && known.Run.ID == receipt.After.Run.ID {
		known = r.BeforeRun
	}
	isNews := known.Value != receipt.After.Value || known.Level != receipt.After.Level
	if isNews && history.IsChange(receipt.Before, receipt.After) && !change.Clears() && !r.HoldsForward {
		e := newEvent(change)
		e.Scoped = receipt.After.Project != ""
		p.forwardByLevel(s.Config, e, &result, r.NotForwardedTo...)
	}
	return result, nil
}

// record adds writes to the history, if that is on, and removes the output of the checks that they have replaced.
func (p *Publisher) record(s store.Store, at place, publisher string, writes ...core.Receipt) error {
	var sweepErr error
	if slices.ContainsFunc(writes, func(w core.Receipt) bool { return w.Before.Run.ID != w.After.Run.ID }) {
		sweepErr = s.SweepChecks(time.Now())
	}
	if !s.Config.History {
		return sweepErr
	}
	var entries []history.Entry
	for _, w := range writes {
		after := cmp.Or(w.After, status.Status{}.On(w.Before))
		entries = append(entries, history.Changes(at.own(w.Before), at.own(after), p.Paths.Project, publisher, time.Now())...)
	}
	return errors.Join(sweepErr, history.Append(paths.HistoryIn(at.folder), entries...))
}

// Clear removes the topics whose names match a pattern: those that this project
// and window see as their own, or with everywhere those of every project and window.
func (p *Publisher) Clear(patterns []string, everywhere bool) (names []string, warning, err error) {
	if err := glob.Check(patterns...); err != nil {
		return nil, nil, err
	}
	s, view := store.Open(p.Paths), store.NewView(p.Paths)
	var places []place
	windows, _ := p.Paths.WindowFolders(0)
	for pid, folder := range windows {
		if everywhere || pid == p.Paths.Window {
			places = append(places, windowPlace(s, pid, folder))
		}
	}
	warning = s.Config.Err
	for _, at := range append(places, userPlace(s)) {
		nearer := slices.Clone(names)
		cleared, trouble, err := p.clearIn(s, at, func(live []core.Topic) []core.Topic {
			if !everywhere {
				live = slices.DeleteFunc(view.Filter(live), func(t core.Topic) bool { return !view.Owns(t) || slices.Contains(nearer, t.Name) })
			}
			return slices.DeleteFunc(live, func(t core.Topic) bool { return !glob.Match(patterns, t.Name) })
		})
		names, warning = append(names, cleared...), errors.Join(warning, trouble)
		if err != nil {
			return names, warning, p.Paths.ExplainRefusal(err)
		}
	}
	return names, warning, nil
}

func setAsideWarning(receipt core.Receipt) error {
	if receipt.SetAside == "" {
		return nil
	}
	return fmt.Errorf("the registry was corrupt; it is kept as %s, and a new one was started", receipt.SetAside)
}

// lifeWarning tells a publisher that its topic will expire before the moment that it has asked for.
func lifeWarning(s store.Store, change core.Change, t core.Topic) error {
	life := s.Reader().Life(t)
	setsLife := change.TTL != nil || change.Expect != nil
	switch {
	case t.Value == "" || life == core.Never:
		return nil
	case setsLife && life <= t.Expect:
		return fmt.Errorf("%s will expire after %v, before it can go overdue after %v; give a longer ttl, or ttl default", t.Name, life, t.Expect)
	case t.Until.Sub(t.LastSeen()) > time.Duration(life):
		return fmt.Errorf("%s will expire after %v, before its countdown ends; give a longer ttl", t.Name, life)
	default:
		return nil
	}
}

var scopeNotes = map[core.Scope]string{
	core.Project: " (this project only)", core.Repo: " (this repository's worktrees)", core.Window: " (this window only)",
}

func describe(change core.Change, receipt core.Receipt, ruler render.Ruler) string {
	topic := receipt.After
	value := render.Clean(topic.Value)
	switch {
	case change.Clears() && receipt.Before.Name == "":
		return change.Topic + ": cleared (it was not set)"
	case change.Clears():
		return change.Topic + ": cleared"
	case value == "":
		return change.Topic + ": stored, but it has no visible text"
	}
	shown := ruler.Cut(value, topic.Size)
	text := change.Topic + ": " + shown
	if shown != value {
		text += fmt.Sprintf(" (cut from %d cells to size %d)", ruler.Width(value), topic.Size)
	}
	text += scopeNotes[topic.Scope()]
	if receipt.Hidden {
		text += " (hidden here by this project's topic of that name)"
	}
	return text
}

// clearIn removes, in one write, the topics that choose picks.
func (p *Publisher) clearIn(s store.Store, at place, choose func([]core.Topic) []core.Topic) (names []string, warning, err error) {
	var cleared []core.Topic
	var writes []core.Receipt
	err = at.Edit(func(live []core.Topic) []core.Topic {
		chosen := choose(slices.Clone(live))
		for _, t := range chosen {
			if t.Value != "" {
				names, cleared, writes = append(names, t.Name), append(cleared, at.own(t)), append(writes, core.Receipt{Before: t})
			}
		}
		return slices.DeleteFunc(live, func(t core.Topic) bool { return slices.Contains(chosen, t) })
	}, func() { warning = p.record(s, at, p.Name, writes...) }, time.Time{})
	if err != nil {
		return nil, nil, err
	}
	_, shareErr := p.queueShared(s, false, cleared...)
	return names, errors.Join(shareErr, warning), nil
}
