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
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, args []string) (err error) {
			c := withoutRemotesForHandle(config.Load(p), args)
			report := fleet.Look(cmd.Context(), p, c, fleet.AskDue)
			for _, failure := range report.Errors {
				say.Warning(errors.New(failure))
			}
			var w roster.Window
			found := true
			if len(args) == 0 {
				w, found = jump.Next(report.Windows, jump.Here(cmd.Context(), p, report.Windows))
			} else if w, err = jump.Named(report.Windows, args[0]); err != nil {
				return err
			}
			if !found {
				return sayNobody(cmd.Context(), p, report)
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
	if !terminal.ShowMessage(ctx, p, text) {
		printLine(text)
	}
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
			report := fleet.Look(cmd.Context(), p, withoutRemotesForHandle(config.Load(p), args), fleet.AskDue)
			windows := report.Windows
			if !all {
				w, err := oneWindow(cmd.Context(), p, windows, args)
				if err != nil {
					return err
				}
				if !w.NeedsPerson() {
					printLine(render.Clean(w.Shown()) + " is not on the list.")
					return nil
				}
				windows = []roster.Window{w}
			}
			windows = slices.DeleteFunc(slices.Clone(windows), func(w roster.Window) bool { return !w.NeedsPerson() })
			if len(windows) == 0 {
				printLine("No window is on the list.")
			}
			if err := jump.Dismiss(cmd.Context(), p, windows...); err != nil {
				return err
			}
			for _, w := range windows {
				printLine(render.Clean("Dismissed " + w.Sign() + " " + w.Shown()))
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "dismiss every window")
	return cmd
}

// oneWindow returns the window that is named, or else the one that the person is in.
func oneWindow(ctx context.Context, p paths.Paths, windows []roster.Window, args []string) (roster.Window, error) {
	if len(args) > 0 {
		return jump.Named(windows, args[0])
	}
	if here := jump.Here(ctx, p, windows); here >= 0 {
		return windows[here], nil
	}
	return roster.Window{}, errors.New("you are not in an agent's window; give its name, or --all")
}
