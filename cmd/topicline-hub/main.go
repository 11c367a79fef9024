// Command topicline-hub lets a team share topics without a NATS server of its own.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/team/hub"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/internal/version"
)

func main() {
	if err := rootCommand().Execute(); err != nil {
		say.Error(err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "topicline-hub",
		Short: "Share topics between machines, and serve the team's board",
		Example: `  topicline-hub serve --dir ~/hub
  topicline-hub invite laptop --dir ~/hub | topicline join -`,
		Version:       version.Number,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	dir := new(hub.Dir)
	for _, cmd := range []*cobra.Command{serveCommand(dir), inviteCommand(dir), tokenCommand(dir), membersCommand(dir), revokeCommand(dir)} {
		cmd.Flags().StringVar((*string)(dir), "dir", "", "the `DIR` with all that the hub keeps")
		_ = cmd.MarkFlagDirname("dir")
		cmd.PreRunE = func(*cobra.Command, []string) error {
			if *dir == "" {
				return errors.New("--dir is missing; name the folder in which the hub keeps its data")
			}
			return nil
		}
		root.AddCommand(cmd)
	}
	return root
}
