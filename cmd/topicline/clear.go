package main

import (
	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/render"
)

func clearCommand(g *globals) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "clear GLOB...",
		Short: "Clear the topics whose names match",
		Long:  "Clear this machine's topics whose names match a pattern with *, ? or [a-z].",
		Example: `  topicline clear 'ci-*' note
  topicline clear --all 'pm-*'`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeTopic(g),
		RunE: g.withPaths(func(_ *cobra.Command, p paths.Paths, args []string) error {
			names, warning, err := newPublisher(p).Clear(args, all)
			if say.Warning(warning); err == nil && len(names) == 0 {
				printLine("no topic matches")
			}
			for _, name := range names {
				printLine(render.Clean(name) + ": cleared")
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "clear them in every project, also one whose folder is gone")
	return cmd
}
