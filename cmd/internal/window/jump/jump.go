// Package jump works through the windows that need a person.
package jump

import (
	"context"
	"errors"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/hook"
	"github.com/topicline/topicline/cmd/internal/window/remote"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/terminal"
)

// Here is the index of the window that the person is in, or -1.
func Here(ctx context.Context, p paths.Paths, members []roster.Member) int {
	return terminal.Here(ctx, p, fleet.Places(members))
}

// To goes to a window, which then counts as seen. Where it cannot, it returns directions for the person.
func To(ctx context.Context, p paths.Paths, c config.Config, m roster.Member) (directions string, err error) {
	outcome, err := Go(ctx, p, c, m)
	return outcome.Directions, err
}

// Go is To with the whole outcome.
func Go(ctx context.Context, p paths.Paths, c config.Config, m roster.Member) (outcome terminal.Outcome, err error) {
	windows := []roster.Member{m}
	switch {
	case m.Remote != "":
		outcome.Directions, err = remoteOf(c, m).Jump(ctx, m)
	case len(m.Attach) > 0:
		outcome.Attach = m.Attach
		where := m.Shown() + " has no terminal of its own."
		if cure := hook.DialectOf(m.Source).PaneCure; cure != "" {
			where = m.Shown() + " is in " + m.Folder + ". " + cure
		}
		outcome.Directions = where + " To go there, run:\n" + remote.Quote(m.Attach)
	default:
		details := terminal.Details{Name: m.Name, Label: m.Shown(), Reason: string(m.Reason), Source: m.Source, Command: c.Jump.Command}
		outcome = terminal.Go(ctx, p, fleet.Places(windows)[0], details)
	}
	if outcome.Switched {
		return outcome, roster.Apply(p, windows, roster.Visit, roster.See)
	}
	return outcome, errors.Join(err, roster.Apply(p, windows, roster.Visit))
}

func remoteOf(c config.Config, m roster.Member) remote.Remote {
	return remote.Remote{Name: m.Remote, Command: c.Remotes[m.Remote]}
}

// Dismiss takes windows off the list until something new happens there. One on a remote goes there too, or else not at all.
func Dismiss(ctx context.Context, p paths.Paths, members ...roster.Member) (err error) {
	var dismissed []roster.Member
	c, failed := config.Load(p), map[string]bool{}
	for _, m := range members {
		if m.Remote != "" && !failed[m.Remote] {
			failure := remoteOf(c, m).Dismiss(ctx, m)
			failed[m.Remote] = failure != nil
			err = errors.Join(err, failure)
		}
		if !failed[m.Remote] {
			dismissed = append(dismissed, m)
		}
	}
	return errors.Join(err, roster.Apply(p, dismissed, roster.Dismiss))
}
