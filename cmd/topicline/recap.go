package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/recap"
	"github.com/topicline/topicline/core"
)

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
