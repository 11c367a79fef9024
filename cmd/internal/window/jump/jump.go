// Package jump works through the windows that need a person.
package jump

import (
	"context"
	"errors"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/shellword"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/hook"
	"github.com/topicline/topicline/cmd/internal/window/remote"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/terminal"
)

// Here is the index of the window that the person is in, or -1.
func Here(ctx context.Context, p paths.Paths, windows []roster.Window) int {
	return terminal.Here(ctx, p, fleet.Places(windows))
}

// To goes to a window, which then counts as seen. Where it cannot, it returns directions for the person.
func To(ctx context.Context, p paths.Paths, c config.Config, w roster.Window) (directions string, err error) {
	outcome, err := Go(ctx, p, c, w)
	return outcome.Directions, err
}

// Go is To with the whole outcome.
func Go(ctx context.Context, p paths.Paths, c config.Config, w roster.Window) (outcome terminal.Outcome, err error) {
	windows := []roster.Window{w}
	switch {
	case w.Remote != "":
		outcome.Directions, err = remoteOf(c, w).Jump(ctx, w)
	case len(w.Attach) > 0:
		outcome.Attach = w.Attach
		where := w.Shown() + " has no terminal of its own."
		if cure := hook.DialectOf(w.Source).PaneCure; cure != "" {
			where = w.Shown() + " is in " + w.Folder + ". " + cure
		}
		outcome.Directions = where + " To go there, run:\n" + shellword.ToPaste(w.Attach...)
	default:
		details := terminal.Details{Name: w.Name, Label: w.Shown(), Reason: string(w.Reason), Source: w.Source, Command: c.Jump.Command}
		outcome = terminal.Go(ctx, p, fleet.Places(windows)[0], details)
	}
	if outcome.Switched {
		return outcome, roster.Apply(p, windows, roster.Visit, roster.See)
	}
	return outcome, errors.Join(err, roster.Apply(p, windows, roster.Visit))
}

func remoteOf(c config.Config, w roster.Window) remote.Remote {
	return remote.Remote{Name: w.Remote, Command: c.Remotes[w.Remote]}
}

// Dismiss takes windows off the list until something new happens there. One on a remote goes there too, or else not at all.
// It returns those that have gone, also if others have not.
func Dismiss(ctx context.Context, p paths.Paths, windows ...roster.Window) (dismissed []roster.Window, err error) {
	c, failed := config.Load(p), map[string]bool{}
	for _, w := range windows {
		if w.Remote != "" && !failed[w.Remote] {
			failure := remoteOf(c, w).Dismiss(ctx, w)
			failed[w.Remote] = failure != nil
			err = errors.Join(err, failure)
		}
		if !failed[w.Remote] {
			dismissed = append(dismissed, w)
		}
	}
	if failure := roster.Apply(p, dismissed, roster.Dismiss); failure != nil {
		return nil, errors.Join(err, failure)
	}
	return dismissed, err
}
