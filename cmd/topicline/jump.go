package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/jump"
	"github.com/topicline/topicline/cmd/internal/window/remote"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/terminal"
	"github.com/topicline/topicline/render"
)

func jumpCommand(g *globals) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "jump [NAME]",
		Short: "Go to the next window that needs you, or to a named one",
		Long: `Go to an agent's window, which then counts as seen. Without a name, each jump
goes on to the next that needs you, the unseen first. NAME is any part of a
label, a name or a title that fits one window. Where it cannot switch, it
prints where the window is, or the command that attaches.`,
		Example: `  topicline jump
  topicline jump shop
  tmux bind-key j run-shell -b 'topicline jump'`,
		Args: cobra.MaximumNArgs(1),
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, args []string) error {
			c := withoutRemotesForHandle(config.Load(p), args)
			w, report, err := findWindow(cmd.Context(), p, c, args, nextWindow)
			for _, failure := range report.Errors {
				say.Warning(errors.New(failure))
			}
			if errors.Is(err, errNobody) {
				return sayNobody(cmd.Context(), p, report)
			} else if err != nil {
				return err
			}
			outcome, err := jump.Go(cmd.Context(), p, c, w)
			if asJSON {
				return errors.Join(err, printJSON(remote.Jump{Directions: outcome.Directions, Attach: outcome.Attach}))
			}
			fmt.Fprint(stdout, printable.Lines("", outcome.Directions))
			return err
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "answer the machine of which this one is a remote")
	_ = cmd.Flags().MarkHidden("json")
	return cmd
}

// withoutRemotesForHandle spares a command that another machine has sent the asking of this one's own remotes.
func withoutRemotesForHandle(c config.Config, args []string) config.Config {
	if len(args) == 1 && roster.IsHandle(args[0]) {
		c.Remotes = nil
	}
	return c
}

// sayNobody is for a report in which no other window is known to need a person.
func sayNobody(ctx context.Context, p paths.Paths, report fleet.Report) error {
	if len(report.Errors)+len(report.Unknown) > 0 {
		printLine("It cannot be known whether a window needs you.")
		fmt.Fprint(stdout, printable.Lines("  ", strings.Join(report.Unknown, "\n")))
		return exitCode(1)
	}
	text := "No other window needs you."
	if report.IsCalm() {
		text = "No window needs you."
	}
	tell(ctx, p, text)
	return nil
}

func dismissCommand(g *globals) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "dismiss [NAME] [--all]",
		Short: "Take a window off the list until something new happens there",
		Long: `Take a window off the list of those that need you, until something new happens
there. NAME is as for jump. Without one, it is the window that you are in.`,
		Example: `  topicline dismiss shop
  topicline dismiss --all`,
		Args: cobra.MaximumNArgs(1),
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, args []string) error {
			if all && len(args) > 0 {
				return errors.New("give either a name or --all, not both")
			}
			ctx, c := cmd.Context(), withoutRemotesForHandle(config.Load(p), args)
			if all {
				return dismiss(ctx, p, fleet.Look(ctx, p, c, fleet.AskDue).Windows, "No window is on the list.")
			}
			w, _, err := findWindow(ctx, p, c, args, ownWindow)
			if err != nil {
				return err
			}
			return dismiss(ctx, p, []roster.Window{w}, render.Clean(w.Shown())+" is not on the list.")
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "dismiss every window")
	return cmd
}

// dismiss takes off the list those of the windows that are on it, and says which.
func dismiss(ctx context.Context, p paths.Paths, windows []roster.Window, ifNone string) error {
	windows = slices.DeleteFunc(slices.Clone(windows), func(w roster.Window) bool { return !w.NeedsPerson() })
	if len(windows) == 0 {
		tell(ctx, p, ifNone)
		return nil
	}
	dismissed, err := jump.Dismiss(ctx, p, windows...)
	var lines []string
	for _, w := range dismissed {
		lines = append(lines, render.Clean("Dismissed "+w.Sign()+" "+w.Shown()))
	}
	tell(ctx, p, lines...)
	return err
}

// tell prints lines, or puts them into tmux's bar if a key has started this command.
func tell(ctx context.Context, p paths.Paths, lines ...string) {
	if len(lines) > 0 && !terminal.ShowMessage(ctx, p, strings.Join(lines, "  ")) {
		printLine(strings.Join(lines, "\n"))
	}
}

// A choice picks a window for a command that names none. here is the index of the one that the person is in, or -1.
type choice func(windows []roster.Window, here int) (roster.Window, error)

var errNobody = errors.New("no other window needs you")

func nextWindow(windows []roster.Window, here int) (roster.Window, error) {
	if w, found := jump.Next(windows, here); found {
		return w, nil
	}
	return roster.Window{}, errNobody
}

func ownWindow(windows []roster.Window, here int) (roster.Window, error) {
	if here < 0 {
		return roster.Window{}, errors.New("you are not in an agent's window; give its name, or --all")
	}
	return windows[here], nil
}

// findWindow returns the window that is named or chosen, and the report that it is from.
// A remote can take seconds to answer, so none is asked if a window on this machine fits.
func findWindow(ctx context.Context, p paths.Paths, c config.Config, args []string, choose choice) (roster.Window, fleet.Report, error) {
	find := func(asking fleet.Asking) (w roster.Window, report fleet.Report, err error) {
		report = fleet.Look(ctx, p, c, asking)
		if len(args) > 0 {
			w, err = jump.Named(report.Windows, args[0])
		} else {
			w, err = choose(report.Windows, jump.Here(ctx, p, report.Windows))
		}
		return w, report, err
	}
	w, report, err := find(fleet.AskHere)
	if isHere := err == nil && w.Remote == ""; isHere || len(c.Remotes) == 0 {
		return w, report, err
	}
	return find(fleet.AskDue)
}
