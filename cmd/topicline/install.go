package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/claude"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/say"
)

func installCommand(g *globals) *cobra.Command {
	return planCommand(g, claude.Home.Install, "Done. Start a new Claude Code session to get the tool.", &cobra.Command{
		Use:   "install",
		Short: "Set topicline up in Claude Code",
		Long: `Set the status line, register the MCP server, allow its tools and copy the
skills. A status line that you already have is kept, above ours. Run it again
after moving or upgrading the programs.`,
		Example: `  topicline install --dry-run
  topicline install`,
	})
}

func planCommand(g *globals, makePlan func(claude.Home, config.Site) (*claude.Plan, error), farewell string, cmd *cobra.Command) *cobra.Command {
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would change, and write nothing")
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(*cobra.Command, []string) error {
		if g.config != "" {
			say.Warning(errors.New("--config is not written into Claude Code's settings"))
		}
		site, err := g.site()
		if err != nil {
			return err
		}
		home, err := claude.FindHome()
		if err != nil {
			return err
		}
		plan, err := makePlan(home, site)
		if err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		}
		switch {
		case len(plan.Steps) == 0:
			farewell = "Nothing to change."
		case *dryRun:
			for _, step := range plan.Steps {
				printStep(step)
			}
			farewell = "This was a dry run: nothing was written."
		default:
			if err := plan.Apply(printStep); err != nil {
				return err
			}
		}
		fmt.Print(say.Lines("", strings.Join(append(plan.Notes, farewell), "\n")))
		return nil
	}
	return cmd
}

func printStep(step claude.Step) {
	fmt.Print(say.Lines("", step.Path), say.Lines("  ", strings.Join(step.Changes, "\n")))
}
