package fleet

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/window/hook"
	"github.com/topicline/topicline/cmd/internal/window/roster"
)

// askEvery is for a change that no hint shows. Asking Claude Code costs over 0.1 s of CPU, so this sets the cost of watching.
const askEvery = 55 * time.Second

// A follower decides when to ask one source.
type follower struct {
	source
	lastHint string
	due      time.Time
}

// isDue reports whether the source should be asked: at first, and whenever its members may have changed.
// A hook, or the end of a window's process, is such a sign too.
func (f *follower) isDue(enabled bool, known *roster.Roster, now time.Time) bool {
	var hint strings.Builder
	if enabled {
		hint.WriteString("on" + f.hint())
	}
	for _, w := range known.Windows {
		if w.Source == f.name && w.Profile == f.profile && !w.Turn.At.IsZero() {
			fmt.Fprint(&hint, " ", w.ID, w.Turn.At.UnixNano())
		}
	}
	if hint.String() == f.lastHint && now.Before(f.due) {
		return false
	}
	f.lastHint, f.due = hint.String(), now.Add(askEvery)
	return true
}

// follow keeps a source's members in the roster until ctx ends, and sends its name after each answer.
func follow(ctx context.Context, s source, p paths.Paths, answered chan<- string) {
	var complaint say.Once
	f := follower{source: s}
	for more := true; more; more = pause(ctx) {
		enabled := slices.Contains(config.Load(p).Fleet.Sources, s.name)
		if !f.isDue(enabled, roster.Read(p, time.Now()), time.Now()) {
			continue
		}
		a := s.ask(ctx, enabled)
		if ctx.Err() != nil {
			return
		}
		complaint.Warning(a.failure())
		if a.failure() != nil {
			f.due = a.asked.Add(s.retry)
		}
		store(p, a)
		select {
		case answered <- s.name:
		case <-ctx.Done():
		}
	}
}

// followAll calls looked after each answer and once a second, until ctx ends or looked returns false.
// complete is set once every source has been asked.
func followAll(ctx context.Context, p paths.Paths, looked func(r Report, complete bool) bool) {
	// Each source has a goroutine, so that one that hangs holds up no other.
	ctx, cancel := context.WithCancel(ctx)
	sources, answers, answered := allSources(), make(chan string), map[string]bool{}
	var followers sync.WaitGroup
	defer followers.Wait()
	defer cancel()
	for _, s := range sources {
		followers.Go(func() { follow(ctx, s, p, answers) })
	}
	var complaint say.Once
	for ticks := time.Tick(lookEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		case name := <-answers:
			answered[name] = true
		}
		c, now := config.Load(p), time.Now()
		r := report(hook.NoteUnspoken(p, roster.Read(p, now), now), c, now)
		complaint.Warning(raiseWaiting(p, c, r.Members, now))
		if !looked(r, len(answered) == len(sources)) {
			return
		}
	}
}

// Follow calls looked with a report after each look, until ctx ends. It publishes nothing.
func Follow(ctx context.Context, p paths.Paths, looked func(r Report, complete bool)) {
	followAll(ctx, p, func(r Report, complete bool) bool {
		looked(r, complete)
		return true
	})
}
