package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/install"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
)

func installCommand(g *globals) *cobra.Command {
	isPresent := func(h hosts.Host, _ paths.Paths) bool { return h.Present() }
	var options install.Options
	makePlan := func(targets []hosts.Host, p paths.Paths) (*install.Plan, error) {
		return install.Install(targets, p, options)
	}
	finish := func(cmd *cobra.Command, p paths.Paths, plan *install.Plan) {
		if len(plan.Steps) > 0 {
			line, _ := preview(p, 0)
			fmt.Fprint(stdout, welcome(line, plan.Command(), hostFlag(cmd), options))
		}
		if options.Notify {
			tryNotification(cmd.Context(), p)
		}
	}
	const noHost = "No host was found, so there is nothing to change. Name one with --host."
	cmd := planCommand(g, makePlan, isPresent, noHost, finish, &cobra.Command{
		Use:   "install",
		Short: "Set topicline up in Claude Code or another host",
		Long: `Set the status line, register the MCP server, allow its tools, add hooks and copy
the skills. A status line that you already have is kept, above ours, and so are
your own hooks. It changes all or nothing. Run it again after moving or
upgrading the programs.`,
		Example: `  topicline install --dry-run
  topicline install
  topicline install --notify     # with desktop notifications
  topicline install --host all   # every coding agent that is present`,
	})
	cmd.Flags().BoolVar(&options.TopicsOnly, "topics-only", false, "no hooks, skills, config or watching of windows")
	cmd.Flags().BoolVar(&options.Notify, "notify", false, "set up desktop notifications, and send one")
	cmd.MarkFlagsMutuallyExclusive("topics-only", "notify")
	return cmd
}

// hostFlag repeats --host, without which a suggested install would set up Claude Code too.
func hostFlag(cmd *cobra.Command) string {
	if !cmd.Flags().Changed("host") {
		return ""
	}
	names, _ := cmd.Flags().GetStringSlice("host")
	return " --host " + strings.ReplaceAll(strings.Join(names, ","), " ", "")
}

// welcome shows the line and one thing to try, and ends with what a person must know to work through the windows.
func welcome(line, command, hostFlag string, options install.Options) string {
	text := "\nDone. Start a new session of your agent to get the tool.\n"
	if line != "" {
		text += "Your line, with sample data for the host:\n\n" + line + "\n"
	}
	text += "Try: " + command + ` publish note "hello"` + "\nChoose a theme and the line's segments with: " + command + " config pick\n"
	if options.TopicsOnly {
		return text
	}
	notifications := "`" + command + " install --notify" + hostFlag + "` sets up desktop notifications."
	if options.Notify {
		notifications = "With --notify, a window that keeps waiting raises a desktop notification."
	}
	return text + `
Three things to know:
  1. The line marks the other windows that need you: ! waits for permission, ? asks a question,
     ✗ has stopped on an error, … has gone quiet, and ✓ has finished.
  2. ` + "`" + command + " jump` takes you to the next one. To do that with a key, add this to ~/.tmux.conf:" + `
       bind-key j run-shell -b ` + shellcmd.POSIX.Quote(command+" jump") + `
  3. ` + notifications + "\n"
}

// tryNotification only warns of a failure, because the install has happened.
func tryNotification(ctx context.Context, p paths.Paths) {
	outcome, err := install.TryNotification(ctx, p)
	if err != nil {
		say.Warning(err)
		return
	}
	printLine("A test notification was " + outcome + ".\n" +
		"If you did not see it, allow notifications in the system's settings, and turn Do Not Disturb off.")
}

func uninstallCommand(g *globals) *cobra.Command {
	finish := func(_ *cobra.Command, _ paths.Paths, plan *install.Plan) {
		if len(plan.Steps) > 0 {
			printLine("Done. Topics and your own config are left as they are.")
		}
	}
	return planCommand(g, install.Uninstall, install.IsSetUp, "topicline is not set up in any host.", finish, &cobra.Command{
		Use:     "uninstall",
		Short:   "Take topicline out of Claude Code or another host",
		Long:    "Put back what install found, and keep whatever you have changed since. Topics and your own config stay.",
		Example: "  topicline uninstall --host codex",
	})
}

// planCommand is install or uninstall. inAll says which hosts --host all stands for, and noHost is printed if it has none.
// finish has the last word, unless it is a dry run.
func planCommand(g *globals, makePlan func([]hosts.Host, paths.Paths) (*install.Plan, error), inAll func(hosts.Host, paths.Paths) bool,
	noHost string, finish func(*cobra.Command, paths.Paths, *install.Plan), cmd *cobra.Command,
) *cobra.Command {
	names := cmd.Flags().StringSlice("host", []string{hosts.Claude}, "the coding agent's `NAME`: "+strings.Join(hosts.Names(), ", "))
	completeFlag(cmd, "host", hosts.Names()...)
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would change, and write nothing")
	cmd.Args = cobra.NoArgs
	cmd.RunE = g.withPaths(func(cmd *cobra.Command, p paths.Paths, _ []string) error {
		if p.Override != "" {
			say.Warning(errors.New("--config is not written into the host's settings"))
			p.Override = ""
		}
		targets, err := hosts.Choose(*names, func(h hosts.Host) bool { return inAll(h, p) })
		if err != nil {
			return err
		} else if len(targets) == 0 {
			printLine(noHost)
			return nil
		}
		plan, err := makePlan(targets, p)
		if err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		}
		if len(plan.Steps) > 0 && !*dryRun {
			if err := plan.Apply(); err != nil {
				return err
			}
		}
		for _, step := range plan.Steps {
			fmt.Fprint(stdout, printable.Lines("", step.Path), printable.Lines("  ", strings.Join(step.Changes, "\n")))
		}
		for _, note := range plan.Notes {
			printLine(printable.Text(note))
		}
		if len(plan.Steps) == 0 {
			printLine("Nothing to change.")
		} else if *dryRun {
			printLine("This was a dry run: nothing was written.")
		}
		if !*dryRun {
			finish(cmd, p, plan)
		}
		return nil
	})
	return cmd
}
