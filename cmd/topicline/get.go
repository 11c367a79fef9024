package main

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/store"
)

func getCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:               "get TOPIC",
		Short:             "Print a topic's whole value, or exit 1 if it has none",
		Example:           `  echo "deployed: $(topicline get deploy)"`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeTopic(g),
		RunE: g.withPaths(func(_ *cobra.Command, p paths.Paths, args []string) error {
			s := store.Open(p)
			say.Warning(s.Config.Err)
			topic, found, err := s.Find(args[0], time.Now())
			if !found || topic.Channel != "" {
				say.Warning(s.CatchUp())
				topic, found, err = s.Find(args[0], time.Now())
			}
			if err == nil && !found {
				return exitCode(1)
			}
			printValue(topic.Value)
			return err
		}),
	}
}

// printValue keeps a value's lines and spaces, and nothing that could act on a terminal.
func printValue(value string) { printLine(strings.TrimSuffix(printable.Text(value), "\n")) }
