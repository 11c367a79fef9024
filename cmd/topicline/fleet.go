package main

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/remote"
)

func fleetCommand(g *globals) *cobra.Command {
	var asJSON, follow bool
	cmd := &cobra.Command{
		Use:   "fleet",
		Short: "List your agents, and publish their summary",
		Long: `List this machine's agent windows and apra-fleet's members, first those that need
a person, and publish their summary to the fleet topic. It exits 1 if a source fails.`,
		Example: `  topicline fleet
  topicline fleet --json | jq .members`,
		Args: cobra.NoArgs,
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, _ []string) (err error) {
			if follow {
				return followFleet(p, asJSON)
			}
			publisher := newPublisher(p)
			publisher.SendsForwards = true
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
	cmd.Flags().BoolVar(&follow, "follow", false, "print this machine's windows again at each change, until interrupted")
	return cmd
}

// followFleet also repeats its JSON every few seconds, by which another machine tells calm from a lost connection.
func followFleet(p paths.Paths, asJSON bool) error {
	ctx, stop := untilInterrupted()
	defer stop()
	return fleet.Stream(ctx, p, func(r fleet.Report, isNews bool) error {
		if asJSON {
			line := remote.Report{
				Now: time.Now().UTC(), Summary: r.Summary, Windows: remote.WindowsOf(r.Windows), Errors: r.Errors, Unknown: r.Unknown,
				Unfinished: remote.WindowsOf(r.Unfinished),
			}
			return cmp.Or(printJSON(line), stdout.err)
		}
		if isNews {
			printLine(r.String() + "\n")
		}
		return stdout.err
	})
}
