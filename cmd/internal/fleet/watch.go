package fleet

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/publish"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/internal/files"
)

const (
	lookEvery = time.Second
	// askEvery finds a killed window, which changes no hint. Asking Claude Code
	// costs over 0.1 s of CPU, so this sets the cost of watching.
	askEvery = 55 * time.Second
	// keepLastGood is how long a source's members outlast its failing.
	keepLastGood = 2 * time.Minute
)

// Watch keeps the topic current until ctx ends. Of all the processes that call
// it, one watches and the others wait to take over.
func Watch(ctx context.Context, p *publish.Publisher) {
	for {
		if unlock, err := files.Lock(filepath.Join(p.Site.State, "fleet-watcher"), 0); err == nil {
			defer unlock()
			lead(ctx, p)
			say.Warning(post(p, summary{}, false))
			return
		}
		if !pause(ctx) {
			return
		}
	}
}

// pause waits for the next look, and reports whether there should be one.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(lookEvery):
		return true
	}
}

type update struct {
	source  string
	members []Member
}

func lead(ctx context.Context, p *publish.Publisher) {
	// Each source has a goroutine, so that one that hangs holds up no other.
	sources, updates := allSources(), make(chan update)
	var followers sync.WaitGroup
	defer followers.Wait()
	for _, s := range sources {
		followers.Go(func() { s.follow(ctx, p.Site, updates) })
	}

	known := map[string][]Member{}
	var started, news bool
	var failure complaint
	// timer ends the wait for every source's first answer, and the pause after a failure.
	timer, waiting := time.After(lookEvery), true
	for {
		select {
		case <-ctx.Done():
			return
		case <-timer:
			waiting = false
		case u := <-updates:
			// A source's first answer is how things stood, and not a change.
			_, answered := known[u.source]
			before := summarizeAll(known)
			known[u.source] = u.members
			news = news || answered && summarizeAll(known) != before
		}
		current := summarizeAll(known)
		// The file differs if a survey has posted since, perhaps with a source missing.
		isPosted := started && !news && lastSummary(p.Site) == current.text
		if isPosted || waiting && len(known) < len(sources) {
			continue
		}
		err := post(p, current, news)
		if failure.say(err); err != nil {
			timer = time.After(5 * lookEvery)
			continue
		}
		started, news = true, false
	}
}

func summarizeAll(known map[string][]Member) summary {
	var all []Member
	for _, members := range known {
		all = append(all, members...)
	}
	return summarize(all)
}

// follow sends the source's members at first, and whenever they may have changed.
func (s source) follow(ctx context.Context, site config.Site, updates chan<- update) {
	var lastHint string
	var due, lastGood time.Time
	var failure complaint
	for more := true; more; more = pause(ctx) {
		enabled, hint := slices.Contains(site.Load().Fleet.Sources, s.name), "off"
		if enabled {
			hint = s.hint()
		}
		if hint == lastHint && time.Now().Before(due) {
			continue
		}
		var members []Member
		var err error
		if lastHint, due = hint, time.Now().Add(askEvery); enabled {
			members, err = s.read(ctx)
		}
		if ctx.Err() != nil {
			return
		}
		if failure.say(err); err == nil {
			lastGood = time.Now()
		} else if due = time.Now().Add(s.retry); time.Since(lastGood) < keepLastGood {
			continue
		}
		select {
		case updates <- update{s.name, members}:
		case <-ctx.Done():
		}
	}
}

// A complaint logs an error once, however often it is repeated.
type complaint string

func (c *complaint) say(err error) {
	if text := complaint(fmt.Sprint(err)); text != *c {
		*c = text
		say.Warning(err)
	}
}
