package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/topic/runner"
)

func runCommand(g *globals) *cobra.Command {
	var run runner.Run
	var progress string
	cmd := &cobra.Command{
		Use:   "run TOPIC [--label TEXT] [--progress REGEX] -- COMMAND [ARG...]",
		Short: "Run a command, and publish that it runs and how it ends",
		Long: `Publish that a command is running and for how long, and then "✓ label 42s" or
"✗ label exit 2". Its streams, signals and exit status pass through, and trouble
with the registry never fails it. --ttl counts from its end.`,
		Example: `  topicline run tests --progress '\d+/\d+' -- make test
  topicline run ci-shop --label "Release x64" --ttl 1h -- make release`,
		ValidArgsFunction: completeTopic(g),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
				return errors.New("run takes a topic, then -- and the command: topicline run tests -- make test")
			}
			if run.Progress, err = parsePattern("--progress", progress); err != nil {
				return err
			}
			run.Request.Topic, run.Command = args[0], args[1:]
			p, err := g.paths()
			if err = cmp.Or(err, run.Request.Check(p.Project)); err == nil {
				run.Publisher = &publish.Publisher{Paths: p, Name: "run", SendsForwards: true}
			}
			say.Warning(err)
			return exitCode(run.Do())
		},
	}
	cmd.Flags().StringVar(&run.Label, "label", "", "`TEXT` to show; the topic's name by default")
	cmd.Flags().StringVar(&progress, "progress", "", "show the last match of `REGEX` in the output, which then goes through a pipe")
	addLifetimeFlags(cmd, &run.Request)
	return cmd
}

// parsePattern returns nil for a flag that was not given.
func parsePattern(flag, text string) (pattern *regexp.Regexp, err error) {
	if text != "" {
		if pattern, err = regexp.Compile(text); err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
	}
	return pattern, nil
}
