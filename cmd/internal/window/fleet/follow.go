package fleet

import (
	"context"
	"fmt"
	"time"

	"github.com/topicline/topicline/cmd/internal/text/say"
)

const (
	// askEvery finds a killed window, which changes no hint. Asking Claude Code
	// costs over 0.1 s of CPU, so this sets the cost of watching.
	askEvery = 55 * time.Second
	// keepLastGood is how long a source's members outlast its failing.
	keepLastGood = 2 * time.Minute
)

// A follower decides when to ask one source.
type follower struct {
	source
	lastHint      string
	due, lastGood time.Time
	failure       complaint
}

// look returns the source's members at first, and whenever they may have changed.
func (f *follower) look(ctx context.Context, enabled bool, now time.Time) (members []Member, fresh bool) {
	hint := "off"
	if enabled {
		hint = f.hint()
	}
	if hint == f.lastHint && now.Before(f.due) {
		return nil, false
	}
	var err error
	f.lastHint, f.due = hint, now.Add(askEvery)
	if enabled {
		members, err = f.read(ctx)
	}
	if ctx.Err() != nil {
		return nil, false
	}
	f.failure.say(err)
	if err == nil {
		f.lastGood = now
		return members, true
	}
	f.due = now.Add(f.retry)
	return nil, now.Sub(f.lastGood) >= keepLastGood
}

// A complaint logs an error once, however often it is repeated.
type complaint string

func (c *complaint) say(err error) {
	if text := complaint(fmt.Sprint(err)); text != *c {
		*c = text
		say.Warning(err)
	}
}

func (c complaint) active() bool { return c != "" && c != complaint(fmt.Sprint(nil)) }
