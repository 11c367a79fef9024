// Package jump works through the windows that need a person.
package jump

import (
	"context"
	"strings"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/hook"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/terminal"
)

// Here is the index of the window that the person is in, or -1.
func Here(ctx context.Context, p paths.Paths, members []roster.Member) int {
	return terminal.Here(ctx, p, fleet.Places(members))
}

// To goes to a window, which then counts as seen. Where it cannot, it returns directions for the person.
func To(ctx context.Context, p paths.Paths, c config.Config, m roster.Member) (directions string, err error) {
	windows := []roster.Member{m}
	if len(m.Attach) > 0 {
		directions = m.Shown() + " has no terminal of its own."
		if cure := hook.DialectOf(m.Source).PaneCure; cure != "" {
			directions = m.Shown() + " is in " + m.Folder + ". " + cure
		}
		return directions + " To go there, run:\n" + strings.Join(m.Attach, " "), roster.Apply(p, windows, roster.Visit)
	}
	details := terminal.Details{Name: m.Name, Label: m.Shown(), Reason: string(m.Reason), Source: m.Source, Command: c.Jump.Command}
	outcome := terminal.Go(ctx, p, fleet.Places(windows)[0], details)
	if !outcome.Switched {
		return outcome.Directions, roster.Apply(p, windows, roster.Visit)
	}
	return "", roster.Apply(p, windows, roster.Visit, roster.See)
}

// Dismiss takes windows off the list until something new happens there.
func Dismiss(_ context.Context, p paths.Paths, members ...roster.Member) error {
	return roster.Apply(p, members, roster.Dismiss)
}
