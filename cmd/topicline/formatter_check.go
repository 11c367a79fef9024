package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/internal/guest"
)

func formatterCheckCommand(g *globals) *cobra.Command {
	var t trial
	cmd := &cobra.Command{
		Use:   "check [FILE]",
		Short: "Run a formatter on the live topics and on awkward samples",
		Long: `Run a formatter on the live topics and on awkward samples, and show each line,
its stderr and its time. FILE is a .wasm module or a Starlark script; without
it, the configured formatter runs. It exits 1 if any run fails.`,
		Example: `  topicline formatter check
  topicline formatter check layout.star --width 120`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			drawing, err := t.drawing(g)
			if err != nil {
				return err
			}
			say.Warning(drawing.Faults.Err())
			c, err := formatterToCheck(drawing.Config.Formatter, args)
			if err != nil {
				return err
			}
			failed := false
			for _, sample := range drawing.Samples() {
				f, err := sample.Guest(c)
				if err != nil {
					return err
				}
				failed = !checkSample(cmd.Context(), f, sample) || failed
			}
			if failed {
				return exitCode(1)
			}
			return nil
		},
	}
	t.addFlags(cmd, 76)
	return cmd
}

func formatterToCheck(c config.Formatter, args []string) (config.Formatter, error) {
	if len(args) == 1 {
		path, err := filepath.Abs(args[0])
		if err != nil {
			return c, err
		}
		c.Module, c.Script, c.SHA256 = "", path, ""
		if strings.EqualFold(filepath.Ext(path), ".wasm") {
			c.Module, c.Script = path, ""
		}
	}
	if !c.InUse() {
		return c, errors.New("no formatter is configured; name a file to check, or start one with `topicline formatter new`")
	}
	return c, nil
}

func checkSample(ctx context.Context, f guest.Formatter, sample draw.Sample) (ok bool) {
	start := time.Now()
	report, err := f.Check(ctx, sample.Frame)
	took := time.Since(start)
	engine := "interpreted"
	if report.Compiled {
		engine = "compiled"
	}
	fmt.Fprintf(stdout, "%s (%d ms, %s)\n", sample.Name, took.Milliseconds(), engine)
	if err != nil {
		fmt.Fprint(stdout, printable.Lines("  error: ", err.Error()))
		if strings.HasSuffix(err.Error(), strings.TrimSpace(report.Stderr)) {
			report.Stderr = ""
		}
	} else if text := draw.Fit(report.Layout, sample.Frame.Options).ANSI(); text != "" {
		fmt.Fprintln(stdout, "  "+strings.ReplaceAll(text, "\n", "\n  "))
	} else {
		fmt.Fprintln(stdout, "  (nothing)")
	}
	if report.Compiled && took > draw.FormatterTime {
		report.Warnings = append(report.Warnings, fmt.Sprintf("the status line would give up after %v", draw.FormatterTime))
	}
	fmt.Fprint(stdout, printable.Lines("  stderr: ", report.Stderr), printable.Lines("  warning: ", strings.Join(report.Warnings, "\n")))
	return err == nil
}
