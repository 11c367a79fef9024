package install

import (
	"slices"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
)

// HookState is what doctor asks about a host's hooks.
type HookState struct {
	// Missing are the events that no hook of ours hears in full, and Programs what the others run.
	Missing, Programs []string
	// IsOutdated is set if an install would write them otherwise. Those of release 0.3 fail in the host once the programs are gone.
	IsOutdated bool
}

// Hooked reads a host's hooks.
func Hooked(h hosts.Host, where paths.Paths) (state HookState) {
	if h.Hooks.Whole != nil {
		text, isMissing, _ := readText(h.Hooks.File)
		if isMissing {
			return HookState{Missing: []string{"any event"}}
		}
		p, err := findPrograms(where)
		return HookState{IsOutdated: err == nil && text != h.Hooks.Whole(p.hookCall(h))}
	}
	e, err := edit(h.Hooks.File, h.Strict, nil)
	if err != nil {
		return HookState{Missing: []string{"any event"}}
	}
	f := hookFile{e, h.Hooks}
	for _, event := range h.Hooks.Events {
		own := f.own(event.Name)
		if len(own) == 0 || len(own) == 1 && f.hasOtherMatcher(own[0], event) {
			state.Missing = append(state.Missing, event.Name)
		}
		for _, found := range own {
			state.Programs = append(state.Programs, found.call.Program)
			if found.call.IsAsInstalled() && !found.call.IsGuarded {
				state.IsOutdated = true
			}
		}
	}
	state.Programs = slices.Compact(state.Programs)
	return state
}
