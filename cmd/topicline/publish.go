package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
)

func publishCommand(g *globals) *cobra.Command {
	var request publish.Request
	var fromStdin, quiet bool
	cmd := &cobra.Command{
		Use:   "publish TOPIC [VALUE]",
		Short: "Set a topic's value, or clear the topic",
		Long:  "Set a topic's value. Without a value, or with a blank one, clear the topic.",
		Example: `  topicline publish note "deploy after 5pm" --size 20
  topicline publish ci "✗ tests 41/50" --level error --ttl 30m --scope project
  topicline publish freeze freeze --until 17:30
  make 2>&1 | topicline publish build --stdin -q
  topicline publish temp -- -3°C      # a value that starts with a dash
  topicline publish ci                # clears it`,
		ValidArgsFunction: completeTopic(g),
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, args []string) (err error) {
			switch {
			case fromStdin && len(args) != 1:
				return errors.New("with --stdin, publish takes a topic and no value")
			case len(args) < 1 || len(args) > 2:
				return errors.New(`publish takes a topic and one value, in quotes if it has spaces: topicline publish note "deploy after 5pm"`)
			}
			request.Topic, request.Value = args[0], strings.Join(args[1:], "")
			publisher := newPublisher(p)
			publisher.SendsForwards = true
			defer publisher.Wait()
			var result publish.Result
			if fromStdin {
				ctx, stop := untilInterrupted()
				defer stop()
				result, err = publisher.Stream(ctx, request, os.Stdin)
			} else {
				result, err = publisher.Publish(cmd.Context(), request)
			}
			say.Warning(result.Warning)
			if quiet && (result.Nowhere || result.Queued) {
				say.Warning(errors.New(result.Text))
			} else if err == nil && !quiet {
				printLine(result.Text)
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Size, "size", "", "show at most `N` terminal cells, 1 to 500; kept until given again")
	flags.StringVar(&request.Level, "level", "", "this value's `LEVEL`: info (the default), ok, warn or error")
	flags.StringVar(&request.Channel, "channel", "", "publish to channel `NAME`, not to the status line")
	flags.StringVar(
		&request.Expect,
		"expect",
		"",
		"promise an update within this `TIME`, or it shows as overdue; kept until given again, or never",
	)
	flags.StringVar(&request.Until, "until", "", "count down to this `TIME`: 12m, 17:30 or RFC 3339")
	flags.StringVar(&request.URL, "url", "", "make this value a link to `URL`")
	flags.BoolVar(&fromStdin, "stdin", false, "make each line of stdin the value")
	flags.BoolVarP(&quiet, "quiet", "q", false, "print nothing but warnings and errors")
	completeFlag(cmd, "level", levels...)
	addLifetimeFlags(cmd, &request)
	cmd.SetFlagErrorFunc(explainDash)
	return cmd
}

var levels = []string{"info", "ok", "warn", "error"}

// explainDash helps with a value such as "-3 tests", which reads as flags.
func explainDash(cmd *cobra.Command, err error) error {
	letters := ""
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		letters = unknown.GetSpecifiedShortnames()
	}
	for _, arg := range os.Args[1:] {
		readsAsLetters := letters != "" && strings.HasPrefix(arg, "-") && strings.HasSuffix(arg, letters)
		isNoFlagName := strings.HasPrefix(arg, "---") || strings.HasPrefix(arg, "--") && strings.Contains(arg, " ")
		if readsAsLetters || isNoFlagName && strings.Contains(err.Error(), arg) {
			return fmt.Errorf(
				"%w; put a value that starts with a dash last, after --: topicline publish TOPIC -- %s",
				err,
				shellcmd.POSIX.Quote(arg),
			)
		}
	}
	return cmd.Parent().FlagErrorFunc()(cmd, err)
}

// addLifetimeFlags adds the flags that say how long and where a topic shows.
func addLifetimeFlags(cmd *cobra.Command, request *publish.Request) {
	cmd.Flags().StringVar(&request.TTL, "ttl", "", "forget the topic after this `TIME`: 90s, 30m, 24h, 7d, never or default")
	cmd.Flags().StringVar(&request.Scope, "scope", "", "where it shows: `SCOPE` is global, project, repo (all its worktrees) or window")
	completeFlag(cmd, "ttl", "90s", "30m", "24h", "7d", "never", "default")
	completeFlag(cmd, "scope", "global", "project", "repo", "window")
}
