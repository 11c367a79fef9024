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
	"github.com/topicline/topicline/cmd/internal/line"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/wasm"
)

func formatterCheckCommand(g *globals) *cobra.Command {
	var width uint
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
			drawing, err := g.trialDrawing(width)
			if err != nil {
				return err
			}
			say.Warning(drawing.Faults.Err())
			guest, err := guestToCheck(drawing.Site, drawing.Config.Formatter, args)
			if err != nil {
				return err
			}
			failed := false
			for _, sample := range drawing.Samples() {
				failed = !checkSample(cmd.Context(), guest, sample) || failed
			}
			if failed {
				return exitCode(1)
			}
			return nil
		},
	}
	cmd.Flags().UintVar(&width, "width", 76, "fit the lines into `N` terminal cells; 0 means no limit")
	return cmd
}

func guestToCheck(site config.Site, c config.Formatter, args []string) (wasm.Formatter, error) {
	if len(args) == 1 {
		path, err := filepath.Abs(args[0])
		if err != nil {
			return wasm.Formatter{}, err
		}
		if c.Module, c.Script, c.SHA256 = "", path, ""; strings.EqualFold(filepath.Ext(path), ".wasm") {
			c.Module, c.Script = path, ""
		}
	}
	if !c.InUse() {
		return wasm.Formatter{}, errors.New("no formatter is configured; name a file to check, or start one with `topicline formatter new`")
	}
	return site.Guest(c)
}

func checkSample(ctx context.Context, guest wasm.Formatter, sample line.Sample) (ok bool) {
	start := time.Now()
	report, err := guest.Check(ctx, sample.Frame)
	took := time.Since(start)
	engine := "interpreted"
	if report.Compiled {
		engine = "compiled"
	}
	fmt.Printf("%s (%d ms, %s)\n", sample.Name, took.Milliseconds(), engine)
	if err != nil {
		fmt.Print(say.Lines("  error: ", err.Error()))
		if strings.HasSuffix(err.Error(), strings.TrimSpace(report.Stderr)) {
			report.Stderr = ""
		}
	} else if text := fit(report.Layout, sample.Frame.Options).ANSI(); text != "" {
		fmt.Println("  " + strings.ReplaceAll(text, "\n", "\n  "))
	} else {
		fmt.Println("  (nothing)")
	}
	if report.Compiled && took > line.FormatterTime {
		report.Warnings = append(report.Warnings, fmt.Sprintf("the status line would give up after %v", line.FormatterTime))
	}
	fmt.Print(say.Lines("  stderr: ", report.Stderr), say.Lines("  warning: ", strings.Join(report.Warnings, "\n")))
	return err == nil
}
