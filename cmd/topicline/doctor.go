package main

import (
	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/doctor"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
)

func doctorCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the whole set-up, and explain the line",
		Long: `Check everything that the line depends on, and give the fix for each fault. It
also says which topics are hidden or cut, and where a render's time goes. It
exits 1 if there is a fault.`,
		Example: `  topicline doctor
  COLUMNS=80 topicline doctor --project ~/shop`,
		Args: cobra.NoArgs,
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, _ []string) error {
			known, err := hosts.All()
			if err != nil {
				return err
			}
			width, _ := terminalSize()
			if doctor.Run(cmd.Context(), stdout, p, known, width) > 0 {
				return exitCode(1)
			}
			return nil
		}),
	}
}
