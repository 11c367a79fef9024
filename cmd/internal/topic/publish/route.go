package publish

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/cmd/internal/text/typo"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
)

func newEvent(change core.Change) channel.Event {
	return channel.Event{Time: time.Now().UTC(), Topic: change.Topic, Status: status.OfChange(change).WithLevel(), Project: change.Project}
}

func failed(e channel.Event, name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: publishing to %s failed: %w", e.Topic, name, err)
}

// send publishes to a channel other than the status line.
func (p *Publisher) send(ctx context.Context, s store.Store, name string, r Request, change core.Change) (Result, error) {
	c, configured := s.Config.Channels[name]
	switch e := newEvent(change); {
	case !configured:
		return Result{Text: notConfigured(s.Config, name), Nowhere: true}, nil
	case c.Type == config.Log:
		path, err := channel.Append(c, p.Paths.State, e)
		return Result{Text: e.Topic + ": written to " + path}, failed(e, name, err)
	case c.Type == config.NATS:
		return p.sendShared(ctx, s, name, r, change)
	case e.Value == "":
		return Result{Text: e.Topic + ": nothing was sent to " + name + ", because a post cannot be cleared"}, nil
	default:
		text, err := p.postAndWait(ctx, name, c, e, r.InOrder)
		return Result{Text: text}, err
	}
}

func notConfigured(cfg config.Config, name string) string {
	names := append([]string{config.Statusline}, slices.Sorted(maps.Keys(cfg.Channels))...)
	if strings.Contains(name, "://") {
		name = "a URL" // it may be a secret, and it is never a destination
	}
	text := fmt.Sprintf("channel %.40q is not configured, so nothing was published; the channels are %s", name, strings.Join(names, ", "))
	if hint := typo.Nearest(name, names); strings.HasSuffix(hint, "?") {
		text += "; " + hint
	}
	return text
}

func (p *Publisher) postAndWait(ctx context.Context, name string, c config.Channel, e channel.Event, queued func()) (string, error) {
	// Once the caller has been told that the post goes on, the caller's end no longer withdraws it.
	postCtx, withdraw := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, withdraw)()
	heard, gaveUp := make(chan outcome), make(chan struct{})
	err := p.posts.add(post{postCtx, name, c, e, func(o outcome) {
		select {
		case heard <- o:
		case <-gaveUp:
			o.log()
		}
	}})
	if err != nil {
		return "", err
	}
	if queued != nil {
		queued()
	}
	var timeout <-chan time.Time
	if p.WebhookWait > 0 {
		timeout = time.After(p.WebhookWait)
	}
	select {
	case o := <-heard:
		return o.text, o.err
	case <-timeout:
		close(gaveUp)
		return e.Topic + ": still trying to reach " + name + "; the outcome will be in the server's log", nil
	}
}
