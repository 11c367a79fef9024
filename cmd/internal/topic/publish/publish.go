// Package publish is the one path that a value takes to the channel that it names.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/team/outbox"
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
	// SendsForwards is for a command that may be the only one to run, and so posts its forwards before it ends.
	// A hook or a server must not wait for a webhook, and leaves them to the watcher.
	SendsForwards bool
	// Syncs is set in a process that sends the outboxes and the queues itself, and so starts no other for that.
	Syncs bool

	posts    postQueues
	forwards forwards
}

// A Result says what a publish did.
type Result struct {
	// Text is one short, clean line for the caller.
	Text string
	// Warning is what went wrong without stopping the publish.
	Warning error
	// Changed is set if a topic is now other than it was.
	Changed bool
	// Before is what a topic of the status line held until then.
	Before core.Topic
	// Nowhere is set if the channel is not configured, which Text explains.
	Nowhere bool
	// Queued is set if a shared channel cannot be reached, and gets the change later.
	Queued bool
	// Undo is set if the request asked for it and changed a topic. It puts back what was
	// there, as it was, and fails with ErrOvertaken if the topic has been published since.
	Undo func(context.Context) error
}

// ErrOvertaken means that a topic has a newer value, which stays.
var ErrOvertaken = outbox.ErrOvertaken

// An InvalidError is a mistake in a request, as against trouble with carrying it out.
type InvalidError struct{ error }

// Publish validates a request and routes it. Ending ctx withdraws a post that has not gone out.
func (p *Publisher) Publish(ctx context.Context, r Request) (Result, error) {
	change, err := r.change(cmp.Or(r.Project, p.Paths.Project), time.Now())
	if err != nil {
		return Result{}, InvalidError{err}
	}
	s := store.Open(p.Paths)
	inProject := s.Config.WithProject(p.Paths)
	s.Config.Size, s.Config.DefaultScope = inProject.Size, inProject.DefaultScope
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

// Wait returns once the posts that this process has begun have ended, or have been given up.
func (p *Publisher) Wait() {
	p.posts.drain()
	p.forwards.flushing.Wait()
}

// Register sweeps the registry, and adds a topic with no value if it is absent.
func (p *Publisher) Register(topic string) error {
	receipt, err := store.Open(p.Paths).Writer().Register(topic, time.Time{})
	return errors.Join(err, setAsideWarning(receipt))
}
