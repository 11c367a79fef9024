package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/publish"
	"github.com/topicline/topicline/cmd/internal/say"
)

func publishCommand(g *globals) *cobra.Command {
	var request publish.Request
	cmd := &cobra.Command{
		Use:   "publish TOPIC [VALUE]",
		Short: "Set a topic's value, or clear the topic",
		Long:  "Set a topic's value. Without a value, or with a blank one, clear the topic.",
		Example: `  topicline publish note "deploy after 5pm" --size 20
  topicline publish ci "✗ tests 41/50" --level error --ttl 30m --scope project
  topicline publish temp -- -3°C      # a value that starts with a dash
  topicline publish ci                # clears it`,
		ValidArgsFunction: completeTopic(g),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 {
				return errors.New(`publish takes a topic and one value, in quotes if it has spaces: topicline publish note "deploy after 5pm"`)
			}
			request.Topic = args[0]
			if len(args) == 2 {
				request.Value = args[1]
			}
			publisher, err := g.publisher()
			if err != nil {
				return err
			}
			defer publisher.Wait()
			result, err := publisher.Publish(request, time.Now())
			say.Warning(result.Warning)
			if err == nil {
				fmt.Println(result.Text)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&request.Size, "size", "", "show at most `N` terminal cells, 1 to 500; kept until given again")
	cmd.Flags().StringVar(&request.Level, "level", "", "this value's `LEVEL`: info (the default), ok, warn or error")
	cmd.Flags().StringVar(&request.Channel, "channel", "", "publish to channel `NAME`, not to the status line")
	completeFlag(cmd, "level", "info", "ok", "warn", "error")
	addLifetimeFlags(cmd, &request)
	return cmd
}

// addLifetimeFlags adds the flags that say how long and where a topic shows.
func addLifetimeFlags(cmd *cobra.Command, request *publish.Request) {
	cmd.Flags().StringVar(&request.TTL, "ttl", "", "forget the topic after this `TIME`: 90s, 30m, 24h, 7d, never or default; kept until given again")
	cmd.Flags().StringVar(&request.Scope, "scope", "", "the topic's `SCOPE`: global, or project to show it in this project only")
	completeFlag(cmd, "ttl", "90s", "30m", "24h", "7d", "never", "default")
	completeFlag(cmd, "scope", "global", "project")
}
