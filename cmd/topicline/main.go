// Command topicline publishes topics and does all that surrounds the status line.
//
// The runtime's background chores that are turned off below serve programs
// that live for longer than a few milliseconds.
//
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/task"
	"github.com/topicline/topicline/internal/version"
)

func main() {
	task.Dispatch(tasks())
	enableEscapes()
	// This spares the status line the building of every other command.
	if len(os.Args) > 1 && os.Args[1] == "statusline" {
		drawStatusLine(os.Args[2:])
	}
	if args, isHook := hookArguments(os.Args[1:]); isHook {
		runHook(args)
		return
	}
	err := rootCommand().Execute()
	if stdout.err != nil {
		err = fmt.Errorf("the output is incomplete: %w", stdout.err)
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(code))
	}
	if err != nil {
		say.Error(err)
		os.Exit(1)
	}
}

// An exitCode ends a command that has already said what there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// failIf ends a command with status 1 if something that it has already reported went wrong.
func failIf(failed bool) error {
	if failed {
		return exitCode(1)
	}
	return nil
}

// globals are the flags that every command takes.
type globals struct{ config, project string }

func (g *globals) paths() (paths.Paths, error) {
	p, err := paths.Find(g.config, g.project, "")
	p.Window = roster.Own(p)
	return p, err
}

// withPaths makes a command's function of one that needs to know where the files are.
func (g *globals) withPaths(run func(cmd *cobra.Command, p paths.Paths, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		p, err := g.paths()
		if err != nil {
			return err
		}
		return run(cmd, p, args)
	}
}

func newPublisher(p paths.Paths) *publish.Publisher { return &publish.Publisher{Paths: p, Name: "cli"} }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "topicline",
		Short: "Keep short named values in sight, in your coding agent's status line",
		Example: `  topicline publish ci "✓ Release x64" --level ok
  topicline render
  topicline publish ci        # clears it`,
		Version:       version.Number,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetOut(stdout)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	g := new(globals)
	root.PersistentFlags().StringVar(&g.config, "config", "", "read settings from `FILE`, not from the user's config.toml")
	root.PersistentFlags().StringVar(&g.project, "project", "", "act as if in `DIR`")
	_ = root.MarkPersistentFlagDirname("project")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	cobra.EnableCommandSorting = false
	group("Start here", installCommand(g), publishCommand(g), listCommand(g), clearCommand(g), doctorCommand(g))
	group("Who needs you", jumpCommand(g), dismissCommand(g), recapCommand(g), fleetCommand(g), boardCommand(g))
	group("Topics in scripts", runCommand(g), getCommand(g), waitCommand(g), logCommand(g))
	group("The look of the line", configCommand(g), previewCommand(g), renderCommand(g), formatterCommand(g))
	group("Other machines", joinCommand(g), leaveCommand(g), syncCommand(g))
	group("Set-up, and what a host runs", uninstallCommand(g), statuslineCommand(), hookCommand(), modCommand(g), editorCommand(g))
	return root
}
