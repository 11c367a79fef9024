package terminal

import (
	"context"
	"errors"
	"os/exec"

	"github.com/topicline/topicline/cmd/internal/paths"
)

// A Step is one thing that a jump would do.
type Step struct {
	// Action completes "jump would".
	Action string
	// Problem is what would keep it from working, or nil.
	Problem error
}

// Steps says how a jump would reach the terminal that this process is in. It changes nothing.
func Steps(ctx context.Context, p paths.Paths) []Step {
	ctx, cancel := context.WithTimeout(ctx, lookTime)
	defer cancel()
	return newSurvey(ctx, p).steps(ownSeat())
}

func (v *survey) steps(s seat) (steps []Step) {
	actions := [...]string{
		multiplexer: "select the pane in ",
		application: "go to the tab in ",
		tabsOnly:    "select the tab in ",
		desktop:     "raise the window through ",
	}
	for _, k := range v.kindsOf(s) {
		if len(steps) > 0 && k.layer != desktop {
			continue
		}
		problem := v.problem(k, s)
		if errors.Is(problem, errElsewhere) {
			continue
		}
		steps = append(steps, Step{actions[k.layer] + k.name, problem})
		if k.layer == multiplexer {
			return append(steps, v.stepsToClient(s)...)
		}
		if k.layer != tabsOnly {
			return steps
		}
	}
	if len(steps) > 0 {
		steps = append(steps, Step{"raise the window", errors.New("topicline knows no way to do that on this desktop")})
	}
	return steps
}

func (v *survey) problem(k kind, s seat) error {
	if k.program != "" {
		if _, err := exec.LookPath(k.program); err != nil {
			return notOnPath(k.program)
		}
	}
	if k.check == nil {
		return nil
	}
	return k.check(v, s)
}

func (v *survey) stepsToClient(s seat) []Step {
	pid := onlyClient(s)
	if s.env["TMUX"] != "" {
		server := v.tmux(s)
		if panes := server.panesOf(s); len(panes) > 0 {
			client, _ := v.nearestClient(server, panes)
			pid = client.pid
		}
	}
	if client, found := s.client(pid); found {
		return v.steps(client)
	}
	return nil
}
