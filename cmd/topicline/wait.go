package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/wait"
	"github.com/topicline/topicline/core"
)

// exitTimeout is the status that timeout(1) gives.
const exitTimeout = exitCode(124)

func waitCommand(g *globals) *cobra.Command {
	var condition wait.Condition
	var level, match, timeout string
	cmd := &cobra.Command{
		Use:   "wait TOPIC [--level L] [--match REGEX] [--cleared] [--timeout D]",
		Short: "Wait until a topic has a value, a level or a match, or is cleared",
		Long: `Wait until all that is asked holds, and print the value. With nothing asked, any
value will do. It exits 124 on timeout. While history is on, it also sees a
value that holds only for a moment. A shared topic counts only once its server
has confirmed it.`,
		Example: `  topicline wait ci --level ok --timeout 20m && make deploy
  topicline wait freeze --cleared`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeTopic(g),
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, args []string) (err error) {

			if condition.Match, err = parsePattern("--match", match); err != nil {
				return err
			}
			if level != "" {
				if condition.Level, err = core.ParseLevel(level); err != nil {
					return fmt.Errorf("--level: %w", err)
				}
			}
			limit, err := core.ParseDuration(timeout)
			if err != nil {
				return fmt.Errorf("--timeout: %w", err)
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), time.Duration(limit))
			defer cancel()
			topic, err := wait.For(ctx, p, args[0], condition)
			if errors.Is(err, context.DeadlineExceeded) {
				say.Note(fmt.Sprintf("%s: timed out after %v", args[0], limit))
				return exitTimeout
			}
			printValue(topic.Value)
			return err
		}),
	}
	cmd.Flags().StringVar(&level, "level", "", "wait for this `LEVEL`; a topic that is overdue is an error")
	cmd.Flags().StringVar(&match, "match", "", "wait for a value that matches `REGEX`")
	cmd.Flags().BoolVar(&condition.Cleared, "cleared", false, "wait until the topic has no value")
	cmd.Flags().StringVar(&timeout, "timeout", "never", "give up after this `TIME`")
	cmd.MarkFlagsMutuallyExclusive("cleared", "level")
	cmd.MarkFlagsMutuallyExclusive("cleared", "match")
	completeFlag(cmd, "level", levels...)
	return cmd
}
