package publish

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/alert"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/core"
)

// Forward passes a topic on to the channels that ask for its level.
func (p *Publisher) Forward(t core.Topic) error {
	var result Result
	p.forwardByLevel(config.Load(p.Paths), newEvent(core.Change{Topic: t.Name, Value: t.Value, Level: t.Level, Project: t.Project}), &result)
	return result.Warning
}

// forwardByLevel passes an event on to the channels that ask for its level.
func (p *Publisher) forwardByLevel(cfg config.Config, e channel.Event, result *Result, except ...string) {
	for _, name := range slices.Sorted(maps.Keys(cfg.Channels)) {
		if c := cfg.Channels[name]; slices.Contains(c.Forward, string(e.Level)) && !slices.Contains(except, name) {
			err := p.forward(cfg, name, e)
			result.Warning = errors.Join(result.Warning, err)
			if err == nil && c.Type != config.Log {
				result.Text += " (forwarding to " + name + ")"
			}
		}
	}
}

// forward appends an event to a log, or queues it for another kind of channel. It waits for no webhook.
func (p *Publisher) forward(cfg config.Config, name string, e channel.Event) error {
	c := cfg.Channels[name]
	if c.Type == config.Log {
		_, err := channel.Append(c, p.Paths.State, e)
		return failed(e, name, err)
	}
	err := alert.Forward(p.Paths, name, e)
	isOnlyHere := errors.Is(err, alert.ErrNotStored)
	if err != nil && !isOnlyHere {
		return failed(e, name, err)
	}
	if lacking := c.CheckSecrets(); lacking != nil {
		lacking = fmt.Errorf("%s: the forward to %s is left for another process, because here %w", e.Topic, name, lacking)
		return errors.Join(lacking, err, p.wantWatcher(cfg))
	}
	if !p.SendsForwards && !isOnlyHere {
		return p.wantWatcher(cfg)
	}
	p.forwards.flush(name, func() {
		if err := alert.Flush(context.Background(), p.Paths, name, c, e.Time); err != nil {
			say.Warning(errors.Join(fmt.Errorf("the forward to %s will be tried again; %w", name, err), p.wantWatcher(cfg)))
		}
	})
	return nil
}

func (p *Publisher) wantWatcher(cfg config.Config) error {
	if p.Syncs {
		return nil
	}
	return background.WantWatcher(p.Paths, cfg, time.Now())
}

// forwards are the flushes of the channels' queues that a process runs. A stream may
// forward four times a second, so each channel has at most one flush running and one waiting.
type forwards struct {
	// turns and waiting are by channel. A turn is a *sync.Mutex.
	turns, waiting sync.Map
	flushing       sync.WaitGroup
}

func (f *forwards) flush(name string, run func()) {
	if _, isWaiting := f.waiting.LoadOrStore(name, true); isWaiting {
		return
	}
	stored, _ := f.turns.LoadOrStore(name, new(sync.Mutex))
	turn := stored.(*sync.Mutex)
	f.flushing.Go(func() {
		turn.Lock()
		defer turn.Unlock()
		f.waiting.Delete(name)
		run()
	})
}
