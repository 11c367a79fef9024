package main

import (
	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/render"
)

func clearCommand(g *globals) *cobra.Command {
	var all bool
	var channel string
	cmd := &cobra.Command{
		Use:   "clear GLOB...",
		Short: "Clear the topics whose names match",
		Long:  "Clear this machine's topics whose names match a pattern with *, ? or [a-z].",
		Example: `  topicline clear 'ci-*' note
  topicline clear --all 'pm-*'
  topicline clear --channel team 'deploy-*'`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeTopic(g),
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, args []string) error {
			if channel != "" && channel != config.Statusline {
				results, err := newPublisher(p).ClearShared(cmd.Context(), channel, args)
				if err == nil && len(results) == 0 {
					printLine("no topic matches")
				}
				for _, result := range results {
					printLine(result.Text)
				}
				return err
			}
			names, warning, err := newPublisher(p).Clear(args, all)
			say.Warning(warning)
			if err == nil && len(names) == 0 {
				printLine("no topic matches")
			}
			for _, name := range names {
				printLine(render.Clean(name) + ": cleared")
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "clear them in every project, also one whose folder is gone")
	cmd.Flags().StringVar(&channel, "channel", "", "clear them in the shared channel `NAME`, for every member")
	cmd.MarkFlagsMutuallyExclusive("all", "channel")
	return cmd
}
