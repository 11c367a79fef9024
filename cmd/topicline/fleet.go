package main

import (
	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
)

func fleetCommand(g *globals) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "fleet",
		Short: "List your agents, and publish their summary",
		Long: `List this machine's agent windows and apra-fleet's members, first those that need
a person, and publish their summary to the fleet topic. It exits 1 if a source fails.`,
		Example: `  topicline fleet
  topicline fleet --json | jq .members`,
		Args: cobra.NoArgs,
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, _ []string) (err error) {
			publisher := newPublisher(p)
			defer publisher.Wait()
			report := fleet.Status(cmd.Context(), publisher)
			if asJSON {
				err = printJSON(report)
			} else {
				printLine(report.String())
			}
			if err == nil && len(report.Errors) > 0 {
				return exitCode(1)
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object with summary, members and errors")
	return cmd
}
