package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
)

// askEvery is for a change that no hint shows. Asking Claude Code costs over 0.1 s of CPU, so this sets the cost of watching.
const askEvery = 55 * time.Second

// A source is a program that can list its windows.
type source struct {
	// profile is the folder of the settings whose windows it lists.
	name, profile string
	// list returns errNoList if the source has its list turned off.
	list func(context.Context) ([]roster.Entry, error)
	// doubts is cheap. It returns a sign for each thing that only the list can explain, and the source is asked when a new one appears.
	doubts func(r *roster.Roster, now roster.Moment) []string
	// retry is the pause after a failure.
	retry time.Duration
	// isCostly is set if asking starts a process.
	isCostly bool
}

var errNoList = errors.New("it has no list of windows")

// sources returns those that this process can ask. One that has been turned off is asked once more, so that its windows go.
func sources(r *roster.Roster, c config.Config) (all []source) {
	for _, s := range append(claudeSources(r), apraSources(r)...) {
		last := r.LastAnswer(s.name, s.profile)
		if !slices.Contains(c.Fleet.Sources, s.name) {
			if !last.HasList && last.Trouble == "" {
				continue
			}
			s.list = func(context.Context) ([]roster.Entry, error) { return nil, errNoList }
			s.isCostly = false
			s.doubts = func(*roster.Roster, roster.Moment) []string { return []string{"off"} }
		}
		all = append(all, s)
	}
	return all
}

func (s source) key() string { return s.name + " " + s.profile }

func (s source) signs(r *roster.Roster, now roster.Moment) (signs []string) {
	for _, doubt := range s.doubts(r, now) {
		signs = append(signs, files.Key(doubt)[:8])
	}
	return signs
}

func (s source) isDue(r *roster.Roster, now roster.Moment) bool {
	last := r.LastAnswer(s.name, s.profile)
	pause := askEvery
	if last.Trouble != "" {
		pause = s.retry
	}
	if last.Asked.IsZero() || now.Sub(last.Asked) >= pause {
		return true
	}
	// Every hook is a doubt while there is no list to settle it, and asking again would not help.
	if !last.HasList && s.isCostly {
		return false
	}
	isNew := func(sign string) bool { return !strings.Contains(last.Hint, sign) }
	return slices.ContainsFunc(s.signs(r, now), isNew)
}

// answerAt begins the answer to a question that is put now.
func (s source) answerAt(r *roster.Roster, now roster.Moment) roster.Answer {
	return roster.Answer{Source: s.name, Profile: s.profile, Asked: now, Hint: strings.Join(s.signs(r, now), " ")}
}

// ask puts the source's answer into the roster, and returns that even if it cannot be stored.
func (s source) ask(ctx context.Context, p paths.Paths, r *roster.Roster) (*roster.Roster, error) {
	a := s.answerAt(r, roster.Now())
	entries, err := s.list(ctx)
	if ctx.Err() != nil {
		return r, ctx.Err()
	}
	a.HasList = err == nil
	if err != nil && !errors.Is(err, errNoList) {
		a.Trouble = fmt.Sprintf("%s: %v", s.name, err)
	}
	seen := map[string]int{}
	for i, e := range entries {
		// Windows with neither a process nor an id are told apart by their names, and then by their order.
		id := cmp.Or(e.ID, e.Name)
		entries[i].ID = id + strings.Repeat("'", seen[id])
		seen[id]++
	}
	return roster.Update(p, func(r *roster.Roster) { r.List(a, entries) })
}
