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
)

// A source is a program that can list its members.
type source struct {
	name string
	// profile is the folder of the settings whose members it lists. It is empty if its members are no windows.
	profile string
	// members returns errNoList if the source is not installed, or has its list turned off.
	members func(context.Context) ([]roster.Member, error)
	// hint is cheap, and changes when the members may have.
	hint func() string
	// retry is the pause after a failure.
	retry time.Duration
}

var errNoList = errors.New("it has no list of members")

func allSources() []source {
	return []source{
		{config.ClaudeCode, paths.ClaudeFolder(), claudeMembers, claudeHint, 30 * time.Second},
		{config.ApraFleet, "", apraMembers, apraHint, 0},
	}
}

// An answer is what a source said when it was asked.
type answer struct {
	source
	asked  time.Time
	listed []roster.Member
	err    error
}

func (s source) ask(ctx context.Context, enabled bool) answer {
	a := answer{source: s, asked: time.Now(), err: errNoList}
	if enabled {
		a.listed, a.err = s.members(ctx)
	}
	seen := map[string]int{}
	for i, m := range a.listed {
		// Members with neither a process nor an id are told apart by their names, and then by their order.
		id := cmp.Or(m.ID, m.Name)
		a.listed[i].ID = id + strings.Repeat("'", seen[id])
		seen[id]++
	}
	return a
}

// failure is nil if the source answered, or has nothing to say.
func (a answer) failure() error {
	if a.err == nil || errors.Is(a.err, errNoList) {
		return nil
	}
	return fmt.Errorf("%s: %w", a.name, a.err)
}

// store puts answers into the roster, and returns that. Someone with no agents gets no file.
func store(p paths.Paths, answers ...answer) *roster.Roster {
	if !p.HasWindows() && !slices.ContainsFunc(answers, func(a answer) bool { return len(a.listed) > 0 || a.failure() != nil }) {
		return new(roster.Roster)
	}
	// A folder that cannot be written stops the summary too, which reports it.
	r, _ := roster.Update(p, time.Now(), func(r *roster.Roster) {
		for _, a := range answers {
			if err := a.failure(); err != nil {
				r.Fail(a.name, err, a.asked)
			} else {
				r.List(a.name, a.profile, a.listed, a.err == nil, a.asked)
			}
		}
	})
	return r
}
