// Package publish is the one path that a value takes, from the MCP tool or
// the CLI, to the channel that it names.
package publish

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// A Publisher publishes for one site. It reads the config anew for each request.
type Publisher struct {
	Site config.Site
	Post Poster
	// Patience is how long a publish waits for a webhook before it leaves the
	// post to the background. Zero waits to the end.
	Patience time.Duration

	background sync.WaitGroup
}

// A Result says what a publish did.
type Result struct {
	// Text is one short, clean line for the caller.
	Text string
	// Warning is what went wrong without stopping the publish.
	Warning error
}

// Publish validates a request and routes it.
func (p *Publisher) Publish(r Request, now time.Time) (Result, error) {
	change, err := r.change(p.Site.Project)
	if err != nil {
		return Result{}, err
	}
	cfg := p.Site.Load()
	if r.Whole {
		// Measured wide, because the line may be drawn with another config.
		width := render.Ruler{AmbiguousWide: true}.Width(render.Clean(r.Value))
		change.Size = new(min(max(width, cfg.Size), core.MaxSize))
	}
	var result Result
	if name := option(r.Channel); name == "" || name == config.Statusline {
		result, err = p.store(cfg, change, now)
	} else {
		result.Text, err = p.send(cfg, name, newEvent(change, now))
	}
	if cfg.Err != nil {
		result.Warning = errors.Join(result.Warning, fmt.Errorf("nothing expires until the config is mended: %w", cfg.Err))
	}
	result.Text = render.Clean(result.Text)
	return result, err
}

// Register sweeps the registry, and adds a topic with no value if it is absent.
func (p *Publisher) Register(topic string, now time.Time) error {
	receipt, err := p.Site.Writer(p.Site.Load()).Register(topic, now)
	return errors.Join(err, setAsideWarning(receipt))
}

func (p *Publisher) store(cfg config.Config, change core.Change, now time.Time) (Result, error) {
	receipt, err := p.Site.Writer(cfg).Publish(change, now)
	if err != nil {
		return Result{}, err
	}
	result := Result{Text: describe(change, receipt, cfg.Options(0).Ruler), Warning: setAsideWarning(receipt)}
	p.forward(cfg, receipt, newEvent(change, now), &result)
	return result, nil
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
	if topic.Project != "" {
		text += " (this project only)"
	}
	if receipt.Hidden {
		text += " (hidden here by this project's topic of that name)"
	}
	return text
}
