// Package publish is the one path that a value takes to the channel that it names.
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
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/cmd/internal/topic/history"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// A Publisher publishes from one place. It reads the config anew for each request.
type Publisher struct {
	Paths paths.Paths
	// Name is the publisher in the history, unless a request has its own.
	Name string
	// WebhookWait is how long a publish waits for a webhook before it leaves the
	// post to the background. Zero waits to the end.
	WebhookWait time.Duration
	// Syncs is set in a process that sends the outboxes itself, and so starts no other for that.
	Syncs bool

	posts postQueues
}

// A Result says what a publish did.
type Result struct {
	// Text is one short, clean line for the caller.
	Text string
	// Warning is what went wrong without stopping the publish.
	Warning error
	// Nowhere is set if the channel is not configured, which Text explains.
	Nowhere bool
	// Queued is set if a shared channel cannot be reached, and gets the change later.
	Queued bool
}

// An InvalidError is a mistake in a request, as against trouble with carrying it out.
type InvalidError struct{ error }

// Publish validates a request and routes it. Ending ctx withdraws a post that has not gone out.
func (p *Publisher) Publish(ctx context.Context, r Request) (Result, error) {
	change, err := r.change(cmp.Or(r.Project, p.Paths.Project), time.Now())
	if err != nil {
		return Result{}, InvalidError{err}
	}
	s := store.Open(p.Paths)
	r.Publisher = cmp.Or(r.Publisher, p.Name)
	if r.FitSize {
		// Measured wide, because the line may be drawn with another config.
		width := render.Ruler{AmbiguousWide: true}.Width(render.Clean(r.Value))
		change.Size = new(min(max(width, s.Config.Size), core.MaxSize))
	}
	var result Result
	if name := option(r.Channel); name == "" || name == config.Statusline {
		result, err = p.store(s, r, change)
	} else {
		result, err = p.send(ctx, s, name, r, change)
	}
	if options := r.options(); change.Clears() && len(options) > 0 && err == nil && !result.Nowhere {
		result.Text += "; without a value, the options were not applied (" + strings.Join(options, ", ") + ")"
	}
	if s.Config.Err != nil {
		result.Warning = errors.Join(result.Warning, fmt.Errorf("nothing expires until the config is mended: %w", s.Config.Err))
	}
	result.Text = render.Clean(result.Text)
	return result, err
}

// Register sweeps the registry, and adds a topic with no value if it is absent.
func (p *Publisher) Register(topic string) error {
	receipt, err := store.Open(p.Paths).Writer().Register(topic, time.Time{})
	return errors.Join(err, setAsideWarning(receipt))
}

func (p *Publisher) store(s store.Store, r Request, change core.Change) (Result, error) {
	var historyErr, shareErr error
	var sharedWith []string
	change.Stored = func(receipt core.Receipt) {
		topic := cmp.Or(receipt.After, cleared(receipt.Before))
		if s.Config.History && history.IsChange(receipt.Before, receipt.After) {
			historyErr = p.record(r.Publisher, topic)
		}
		if receipt.Before != receipt.After {
			sharedWith, shareErr = p.queueShared(s, topic)
		}
	}
	receipt, err := s.Writer().Publish(change, time.Time{})
	if err != nil {
		return Result{}, err
	}
	// A job on a fresh machine can clear what an earlier one shared.
	if change.Clears() && receipt.Before.Name == "" && len(change.OnlyOver) == 0 && cmp.Or(change.Scope, core.Global) == core.Global {
		sharedWith, shareErr = p.queueShared(s, core.Topic{Name: change.Topic})
	}
	result := Result{
		Text:    describe(change, receipt, s.Config.Options(0).Ruler),
		Warning: errors.Join(setAsideWarning(receipt), historyErr, shareErr),
	}
	if len(sharedWith) > 0 {
		result.Text += " (sharing with " + strings.Join(sharedWith, ", ") + ")"
	} else if change.Clears() {
		result.Text += sharedHint(s, change.Topic)
	}
	isNews := receipt.Before.Value != receipt.After.Value || receipt.Before.Level != receipt.After.Level
	if isNews && history.IsChange(receipt.Before, receipt.After) && !change.Clears() {
		p.forwardByLevel(s.Config, newEvent(change), &result)
	}
	return result, nil
}

func cleared(t core.Topic) core.Topic {
	t.Value = ""
	return t
}

func (p *Publisher) record(publisher string, topics ...core.Topic) error {
	entries := make([]history.Entry, len(topics))
	for i, t := range topics {
		entries[i] = history.NewEntry(t, p.Paths.Project, publisher, time.Now())
	}
	return history.Append(history.File(p.Paths.State), entries...)
}

// Clear removes the topics whose names match a pattern: those that this project
// sees as its own, or with everywhere those of every project.
func (p *Publisher) Clear(patterns []string, everywhere bool) (names []string, warning, err error) {
	if err := glob.Check(patterns...); err != nil {
		return nil, nil, err
	}
	s, view := store.Open(p.Paths), store.NewView(p.Paths)
	topics, err := s.Writer().Clear(func(live []core.Topic) []core.Topic {
		if !everywhere {
			live = slices.DeleteFunc(view.Filter(live), func(t core.Topic) bool { return !view.Owns(t) })
		}
		return slices.DeleteFunc(live, func(t core.Topic) bool { return !glob.Match(patterns, t.Name) })
	}, time.Time{})
	topics = slices.DeleteFunc(topics, func(t core.Topic) bool { return t.Value == "" })
	for i, t := range topics {
		names, topics[i] = append(names, t.Name), cleared(t)
	}
	_, warning = p.queueShared(s, topics...)
	warning = errors.Join(s.Config.Err, warning)
	if s.Config.History {
		warning = errors.Join(warning, p.record(p.Name, topics...))
	}
	return names, warning, err
}

func setAsideWarning(receipt core.Receipt) error {
	if receipt.SetAside == "" {
		return nil
	}
	return fmt.Errorf("the registry was corrupt; it is kept as %s, and a new one was started", receipt.SetAside)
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
	text += map[core.Scope]string{core.Project: " (this project only)", core.Repo: " (this repository's worktrees)"}[topic.Scope()]
	if receipt.Hidden {
		text += " (hidden here by this project's topic of that name)"
	}
	return text
}
