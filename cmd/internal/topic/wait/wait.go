// Package wait waits until a topic is as a script needs it.
package wait

import (
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/team/autosync"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/history"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
)

// lookEvery is how often a wait looks at the files.
const lookEvery = 50 * time.Millisecond

// A Condition is what a wait is for. The zero Condition is for any value.
type Condition struct {
	Level   core.Level
	Match   *regexp.Regexp
	Cleared bool
}

func (c Condition) holds(t core.Topic, now time.Time) bool {
	if c.Cleared || t.Value == "" {
		return c.Cleared && t.Value == ""
	}
	return (c.Level == "" || t.LevelAt(now) == c.Level) && (c.Match == nil || c.Match.MatchString(t.Value))
}

// For returns a topic once a condition holds for it, or ctx's error. Through the
// history it also sees a value that came and went between two looks, from since on.
func For(ctx context.Context, p paths.Paths, name string, c Condition, since time.Time) (core.Topic, error) {
	reader, view := history.NewReader(p, since), store.NewView(p)
	var previous core.Topic
	say.Warning(store.Open(p).CatchUp())
	for {
		s, now := store.Open(p), time.Now()
		_ = autosync.Want(p, s.Config, now) // CatchUp has told of any trouble.
		current, _, err := s.Find(name, now)
		if err != nil {
			return current, err
		}
		entries, _ := reader.Next() // Without the history, the present still counts.
		for _, e := range entries {
			t := e.AsTopic()
			// A change to a topic that another of its name hid all along was never seen here.
			hidden := view.Distance(t) > max(view.Distance(previous), view.Distance(current))
			if t.Name == strings.TrimSpace(name) && view.Reaches(t) && !hidden && c.holds(t, now) {
				return t, nil
			}
		}
		previous = current
		if c.holds(current, now) {
			return current, nil
		}
		select {
		case <-ctx.Done():
			return current, ctx.Err()
		case <-time.After(lookEvery):
		}
	}
}
