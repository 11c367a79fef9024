package fleet

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
)

const lookEvery = time.Second

// Watch keeps the topic current until ctx ends. Of all the processes that call
// it, one watches and the others wait to take over. The watcher calls looked with the members after each look.
func Watch(ctx context.Context, p *publish.Publisher, looked func([]Member)) {
	l := newLease(p.Paths.State)
	defer l.release()
	for more := true; more; more = pause(ctx) {
		if l.hold(time.Now()) && lead(ctx, p, l, looked) {
			say.Warning(publishSummary(p, summary{}, false))
		}
	}
}

// pause waits for the next look, and reports whether there should be one.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(lookEvery):
		return ctx.Err() == nil
	}
}

type update struct {
	source  string
	members []Member
}

// lead watches until ctx ends, which it reports, or until the lease is lost.
func lead(outer context.Context, p *publish.Publisher, l *lease, looked func([]Member)) (ended bool) {
	// Each source has a goroutine, so that one that hangs holds up no other.
	ctx, cancel := context.WithCancel(outer)
	sources, updates := allSources(), make(chan update)
	var followers sync.WaitGroup
	defer followers.Wait()
	defer cancel()
	for _, s := range sources {
		followers.Go(func() { follow(ctx, s, p.Paths, updates) })
	}

	known := map[string][]Member{}
	var posted, news bool
	var failure complaint
	// notBefore ends the wait for every source's first answer, and the pause after a failure.
	ticks, notBefore := time.Tick(lookEvery), time.Now().Add(lookEvery)
	for check := false; ; {
		select {
		case <-ctx.Done():
			return true
		case <-ticks:
			check = !posted || news
		case u := <-updates:
			// A source's first answer is how things stood, and not a change.
			_, answered := known[u.source]
			before := summarize(allMembers(known))
			known[u.source], check = u.members, true
			news = news || answered && summarize(allMembers(known)) != before
		}
		if !l.hold(time.Now()) {
			return false
		}
		members := allMembers(known)
		looked(members)
		current := summarize(members)
		// The file differs if a survey has published since, perhaps with a source missing.
		if !check || posted && !news && lastSummary(p.Paths) == current.value() ||
			time.Now().Before(notBefore) && (len(known) < len(sources) || failure.active()) {
			continue
		}
		err := publishSummary(p, current, news)
		failure.say(err)
		if err != nil {
			posted, notBefore = false, time.Now().Add(5*lookEvery)
			continue
		}
		posted, news = true, false
	}
}

// Follow calls looked with the members after each look, until ctx ends. It publishes nothing.
func Follow(ctx context.Context, p paths.Paths, looked func([]Member)) {
	known, updates := map[string][]Member{}, make(chan update)
	for _, s := range allSources() {
		go follow(ctx, s, p, updates)
	}
	for ticks := time.Tick(lookEvery); ; looked(allMembers(known)) {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		case u := <-updates:
			known[u.source] = u.members
		}
	}
}

func allMembers(known map[string][]Member) (all []Member) {
	for _, source := range slices.Sorted(maps.Keys(known)) {
		all = append(all, known[source]...)
	}
	slices.SortStableFunc(all, byLongestWait)
	return all
}

func follow(ctx context.Context, s source, p paths.Paths, updates chan<- update) {
	f := follower{source: s}
	for more := true; more; more = pause(ctx) {
		members, fresh := f.look(ctx, slices.Contains(config.Load(p).Fleet.Sources, s.name), time.Now())
		if !fresh {
			continue
		}
		noteSince(p.Cache, s.name, members, time.Now())
		select {
		case updates <- update{s.name, members}:
		case <-ctx.Done():
		}
	}
}
