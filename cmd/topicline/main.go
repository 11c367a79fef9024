// Command topicline publishes topics and draws them as a status line.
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
	"github.com/spf13/pflag"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/cmd/internal/version"
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == "statusline" && quickStatusline(os.Args[2:]) {
		return
	}
	err := rootCommand().Execute()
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

// globals are the flags that every command takes.
type globals struct{ config, project string }

func (g *globals) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&g.config, "config", "", "read settings from `FILE`, not from the user's config.toml")
	flags.StringVar(&g.project, "project", "", "act as if in `DIR`")
}

func (g *globals) site() (config.Site, error) { return config.Locate(g.config, g.project, "") }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "topicline",
		Short: "Keep short named values in sight, in Claude Code's status line",
		Example: `  topicline publish ci "✓ Release x64" --level ok
  topicline render
  topicline publish ci        # clears it`,
		Version:       version.Number,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	g := new(globals)
	g.addFlags(root.PersistentFlags())
	_ = root.MarkPersistentFlagDirname("project")
	root.AddCommand(
		publishCommand(g), statuslineCommand(g), renderCommand(g), listCommand(g), configCommand(g),
		runCommand(g), fleetCommand(g), formatterCommand(g),
		installCommand(g), uninstallCommand(g), doctorCommand(g), refreshBaseCommand(),
	)
	return root
}
