package main

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/topicline/topicline/cmd/internal/claude"
	"github.com/topicline/topicline/cmd/internal/doctor"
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
		RunE: func(cmd *cobra.Command, _ []string) error {
			site, err := g.site()
			if err != nil {
				return err
			}
			home, err := claude.FindHome()
			if err != nil {
				return err
			}
			width, _, _ := term.GetSize(int(os.Stdout.Fd()))
			if doctor.Run(cmd.Context(), os.Stdout, site, home, width) > 0 {
				return exitCode(1)
			}
			return nil
		},
	}
}
