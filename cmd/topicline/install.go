package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/install"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
)

func installCommand(g *globals) *cobra.Command {
	isPresent := func(h hosts.Host, _ paths.Paths) bool { return h.Present() }
	var topicsOnly bool
	makePlan := func(targets []hosts.Host, p paths.Paths) (*install.Plan, error) {
		return install.Install(targets, p, topicsOnly)
	}
	cmd := planCommand(g, makePlan, isPresent, welcome, &cobra.Command{
		Use:   "install",
		Short: "Set topicline up in Claude Code or another host",
		Long: `Set the status line, register the MCP server, allow its tools, add hooks and copy
the skills. A status line that you already have is kept, above ours, and so are
your own hooks. It changes all or nothing. Run it again after moving or
upgrading the programs.`,
		Example: `  topicline install --dry-run
  topicline install
  topicline install --host all   # every coding agent that is present`,
	})
	cmd.Flags().BoolVar(&topicsOnly, "topics-only", false, "no hooks, skills, whole line or fleet watcher")
	return cmd
}

// welcome shows the line, and one thing to try.
func welcome(p paths.Paths) string {
	line, _ := preview(p, 0)
	if line != "" {
		line = "Your line, with sample data for the host:\n\n" + line + "\n"
	}
	return "\nDone. Start a new session of your agent to get the tool.\n" + line + `Try: topicline publish note "hello"` + "\n" +
		"Choose a theme and the line's segments with: topicline config pick\n"
}

func uninstallCommand(g *globals) *cobra.Command {
	return planCommand(
		g,
		install.Uninstall,
		install.IsSetUp,
		func(paths.Paths) string { return "Done. Topics and your own config are left as they are.\n" },
		&cobra.Command{
			Use:     "uninstall",
			Short:   "Take topicline out of Claude Code or another host",
			Long:    "Put back what install found, and keep whatever you have changed since. Topics and your own config stay.",
			Example: "  topicline uninstall --host codex",
		},
	)
}

// planCommand is install or uninstall. inAll says which hosts --host all stands for.
func planCommand(g *globals, makePlan func([]hosts.Host, paths.Paths) (*install.Plan, error), inAll func(hosts.Host, paths.Paths) bool,
	farewell func(paths.Paths) string, cmd *cobra.Command,
) *cobra.Command {
	names := cmd.Flags().StringSlice("host", []string{hosts.Claude}, "the coding agent's `NAME`: "+strings.Join(hosts.Names(), ", "))
	completeFlag(cmd, "host", hosts.Names()...)
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would change, and write nothing")
	cmd.Args = cobra.NoArgs
	cmd.RunE = g.withPaths(func(_ *cobra.Command, p paths.Paths, _ []string) error {
		if p.Override != "" {
			say.Warning(errors.New("--config is not written into the host's settings"))
			p.Override = ""
		}
		targets, err := hosts.Choose(*names, func(h hosts.Host) bool { return inAll(h, p) })
		if err != nil {
			return err
		} else if len(targets) == 0 {
			printLine("No host was found, so there is nothing to change. Name one with --host.")
			return nil
		}
		plan, err := makePlan(targets, p)
		if err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		}
		end := "This was a dry run: nothing was written.\n"
		if len(plan.Steps) == 0 {
			end = "Nothing to change.\n"
		} else if !*dryRun {
			if err := plan.Apply(); err != nil {
				return err
			}
			end = farewell(p)
		}
		for _, step := range plan.Steps {
			fmt.Fprint(stdout, printable.Lines("", step.Path), printable.Lines("  ", strings.Join(step.Changes, "\n")))
		}
		fmt.Fprint(stdout, printable.Lines("", strings.Join(plan.Notes, "\n")), end)
		return nil
	})
	return cmd
}
