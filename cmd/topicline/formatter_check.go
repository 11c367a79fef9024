package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/line/workshop"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/say"
)

var errNoFormatter = errors.New("no formatter is configured; name a file to check, or start one with `topicline formatter new`")

func formatterCheckCommand(g *globals) *cobra.Command {
	var t trial
	var request string
	cmd := &cobra.Command{
		Use:   "check [FILE]",
		Short: "Run a formatter on the live topics and on awkward samples",
		Long: `Run a formatter on the live topics and on awkward samples, and show each line,
its stderr and its time. FILE is a .wasm module or a Starlark script; without
it, the configured formatter runs. It exits 1 if any run fails, draws nothing,
or drops an error while it shows an info topic.`,
		Example: `  topicline formatter check
  topicline formatter check layout.star --width 120`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			drawing, err := t.drawing(g)
			if err != nil {
				return err
			}
			c := drawing.Config.Formatter
			if len(args) == 1 {
				c, err = workshop.FromFile(c, args[0])
			}
			say.Warning(errors.Join(drawing.Faults.Err(), c.CheckOptions()))
			if err != nil || !c.InUse() {
				return cmp.Or(err, errNoFormatter)
			}
			if request == "" {
				faults, err := workshop.Check(cmd.Context(), stdout, drawing, c)
				return cmp.Or(err, failIf(len(faults) > 0))
			}
			f, err := draw.FindFormatter(c, drawing.Paths)
			if err != nil {
				return err
			}
			ok, err := workshop.Replay(cmd.Context(), stdout, f, request)
			return cmp.Or(err, failIf(!ok))
		},
	}
	t.addFlags(cmd, trialColumns)
	cmd.Flags().StringVar(&request, "request", "", "run it only on the request in `FILE`, such as the one that doctor names")
	return cmd
}

func formatterTestCommand(g *globals) *cobra.Command {
	var update bool
	var file string
	cmd := &cobra.Command{
		Use:   "test [DIR]",
		Short: "Compare a formatter's lines with those that its fixtures expect",
		Long: `Run a formatter in the sandbox on each NAME.json in DIR/fixtures or DIR, and
compare its plain line with NAME.txt. The formatter is the layout.star or
layout.wasm beside the fixtures, or else the configured one. It exits 1 if a
line differs, or if there is no fixture.`,
		Example: `  topicline formatter request --width 60 > fixtures/mine.json
  topicline formatter test --update
  topicline formatter test tests --formatter team.wasm`,
		Args: cobra.MaximumNArgs(1),
		RunE: g.withPaths(func(cmd *cobra.Command, p paths.Paths, args []string) error {
			fixtures, err := workshop.Fixtures(append(args, ".")[0])
			if err != nil {
				return err
			}
			if file == "" {
				if file, err = workshop.Beside(fixtures[0]); err != nil {
					return err
				}
			}
			var c config.Formatter
			if file != "" {
				c, err = workshop.FromFile(c, file)
			} else {
				c, err = config.FormatterToTry(p)
			}
			if err != nil || !c.InUse() {
				return cmp.Or(err, errors.New("there is no formatter to test; build layout.wasm, configure one, or name one with --formatter"))
			}
			f, err := draw.FindFormatter(c, p)
			if err != nil {
				return err
			}
			return failIf(workshop.Test(cmd.Context(), stdout, f, fixtures, update) > 0)
		}),
	}
	cmd.Flags().BoolVar(&update, "update", false, "write each NAME.txt from what the formatter draws")
	cmd.Flags().StringVar(&file, "formatter", "", "test the module or the script in `FILE`")
	return cmd
}
