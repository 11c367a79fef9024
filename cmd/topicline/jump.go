package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/jump"
	"github.com/topicline/topicline/cmd/internal/window/recap"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
)

func jumpCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "jump [NAME]",
		Short: "Go to the window that needs you most, or to a named one",
		Long: `Go to an agent's window in tmux or kitty. Without a name, that is the first of
those that need a person. One that has finished then counts as seen. Where it
cannot switch, it prints where the window is, or the command that attaches.`,
		Example: `  topicline jump
  topicline jump shop-57
  tmux bind-key j run-shell -b 'topicline jump'`,
		Args: cobra.MaximumNArgs(1),
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, args []string) error {
			report := fleet.Current(cmd.Context(), p)
			for _, failure := range report.Errors {
				say.Warning(errors.New(failure))
			}
			m, found, err := jump.Choose(report.Members, strings.Join(args, ""), p.Window)
			if err != nil {
				return err
			}
			if !found {
				printLine("No window needs you.")
				return failIf(len(report.Errors) > 0)
			}
			fmt.Fprint(stdout, printable.Lines("", jump.To(cmd.Context(), m)))
			_, err = roster.Update(p, time.Now(), func(r *roster.Roster) { r.See(m) })
			return err
		}),
	}
}

func recapCommand(g *globals) *cobra.Command {
	var since string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "recap [--since 12h] [--json]",
		Short: "Say what you missed: who needs you, what is broken and what has finished",
		Example: `  topicline recap
  topicline recap --since 2h --json | jq .broken`,
		Args: cobra.NoArgs,
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, _ []string) error {
			period, err := core.ParseDuration(since)
			if err != nil {
				return fmt.Errorf("--since: %w", err)
			}
			r := recap.Gather(cmd.Context(), p, time.Duration(period))
			if asJSON {
				return printJSON(r)
			}
			columns, _ := terminalSize()
			fmt.Fprint(stdout, r.Text(cmp.Or(columns, 160), time.Now()))
			return nil
		}),
	}
	cmd.Flags().StringVar(&since, "since", core.Duration(recap.UsualPeriod).String(), "look back over this `TIME`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object, with nothing left out")
	return cmd
}
