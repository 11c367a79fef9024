package publish

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/channel"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/core"
)

// A Poster sends an event to a webhook, retries included, and says how that went.
type Poster func(name string, c config.Channel, e channel.Event) (string, error)

func newEvent(change core.Change, now time.Time) channel.Event {
	e := channel.Event{Time: now.UTC(), Topic: change.Topic, Value: change.Value, Level: cmp.Or(change.Level, core.Info), Project: change.Project}
	if change.Clears() {
		e.Value = ""
	}
	return e
}

// dispatch is the one place where an event meets a kind of channel.
func (p *Publisher) dispatch(name string, c config.Channel, e channel.Event) (text string, err error) {
	switch {
	case c.Type == config.Log:
		path := cmp.Or(c.Path, filepath.Join(p.Site.State, "topics.log"))
		text, err = "written to "+path, channel.Append(path, e)
	case e.Value == "":
		text = "nothing was sent to " + name + ", because a post cannot be cleared"
	default:
		text, err = p.Post(name, c, e)
	}
	if err != nil {
		return "", fmt.Errorf("%s: publishing to %s failed: %w", e.Topic, name, err)
	}
	return e.Topic + ": " + text, nil
}

// send publishes to a channel other than the status line.
func (p *Publisher) send(cfg config.Config, name string, e channel.Event) (string, error) {
	c, configured := cfg.Channels[name]
	if !configured {
		names := append([]string{config.Statusline}, slices.Sorted(maps.Keys(cfg.Channels))...)
		if strings.Contains(name, "://") {
			name = "a URL" // it may be a secret, and it is never a destination
		}
		text := fmt.Sprintf("channel %.40q is not configured, so nothing was published; the channels are %s", name, strings.Join(names, ", "))
		say.Warning(errors.New(text))
		return text, nil
	}
	if p.Patience == 0 || c.Type == config.Log {
		return p.dispatch(name, c, e)
	}
	type outcome struct {
		text string
		err  error
	}
	heard, gaveUp := make(chan outcome), make(chan struct{})
	p.background.Go(func() {
		text, err := p.dispatch(name, c, e)
		select {
		case heard <- outcome{text, err}:
		case <-gaveUp:
			logOutcome(text, err)
		}
	})
	select {
	case o := <-heard:
		return o.text, o.err
	case <-time.After(p.Patience):
		close(gaveUp)
		return e.Topic + ": still trying to reach " + name + "; the outcome will be in the server's log", nil
	}
}

// forward passes on a status line publish that is news, and waits for no webhook.
func (p *Publisher) forward(cfg config.Config, receipt core.Receipt, e channel.Event, result *Result) {
	if e.Value == "" || receipt.Before.Value == receipt.After.Value && receipt.Before.Level == receipt.After.Level {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Channels)) {
		c := cfg.Channels[name]
		if !slices.Contains(c.Forward, string(e.Level)) {
			continue
		}
		if _, err := c.URL(); c.Type == config.Log || err != nil {
			// Neither takes long, so the caller can hear of a failure.
			_, err := p.dispatch(name, c, e)
			result.Warning = errors.Join(result.Warning, err)
			continue
		}
		result.Text += " (forwarding to " + name + ")"
		p.background.Go(func() {
			if text, err := p.dispatch(name, c, e); err != nil || p.Patience > 0 {
				logOutcome(text, err)
			}
		})
	}
}

func logOutcome(text string, err error) {
	if say.Warning(err); err == nil {
		say.Note(text)
	}
}

// Wait returns once the posts that went on in the background have ended.
func (p *Publisher) Wait() { p.background.Wait() }
