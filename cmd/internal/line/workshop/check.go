// Package workshop is where a team's formatter is started, checked, tested and downloaded.
package workshop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/render"
)

// errDrawsNothing and errDropsError are the faults of a layout that runs, but leaves a line falsely calm.
var (
	errDrawsNothing = errors.New("it draws nothing where the default line has something to show; frame.rows always has that line's parts")
	errDropsError   = errors.New("it drops an error while it shows an info topic; give each segment a priority, as frame.rows has")
)

// Check runs a formatter on a drawing and on awkward samples, writes a report, and returns each sample's fault.
func Check(ctx context.Context, out io.Writer, live *draw.Drawing, c config.Formatter) (faults []error, err error) {
	for i, sample := range append([]draw.Sample{{Name: "live topics", Drawing: live}}, live.Samples()...) {
		f, err := sample.Guest(c)
		if err != nil {
			return nil, err
		}
		start := time.Now()
		report, err := f.Check(ctx, sample.Frame)
		took, line := time.Since(start), draw.Fit(report.Layout, sample.Frame.Options)
		ran := err == nil
		// Live topics may have any text, by which they could not be told apart.
		if ran && i > 0 {
			usual := render.Fit(sample.DefaultLayout(), sample.Frame.Options).Plain()
			err = judge(line.Plain(), usual, sample.Frame.Items)
			if hidesWindow(line.Plain(), usual, sample.Frame.Windows) {
				report.Warnings = append(report.Warnings, "it leaves out a window that needs you; draw frame.rows or frame.windows")
			}
		}
		writeRun(out, sample.Name, took, report, line, ran, err)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", sample.Name, err))
		}
	}
	return faults, nil
}

// judge compares a formatter's plain line with the default one.
func judge(line, usual string, items []render.Item) error {
	if strings.TrimSpace(line) == "" && usual != "" {
		return errDrawsNothing
	}
	// A layout may cut a value, change its case, or show the topic's name in its place.
	shows := func(line string, item render.Item) bool {
		line, start := strings.ToLower(line), []rune(strings.ToLower(item.Text))
		return strings.Contains(line, string(start[:min(len(start), 5)])) || strings.Contains(line, item.Topic)
	}
	showsInfo := slices.ContainsFunc(items, func(item render.Item) bool { return item.Level == core.Info && shows(line, item) })
	for _, item := range items {
		if item.Level == core.Error && showsInfo && shows(usual, item) && !shows(line, item) {
			return errDropsError
		}
	}
	return nil
}

// hidesWindow reports whether the default line names the most pressing window, and a formatter's does not.
func hidesWindow(line, usual string, windows []render.Window) bool {
	return len(windows) > 0 && strings.Contains(usual, windows[0].Label) && !strings.Contains(line, windows[0].Label)
}

func writeRun(out io.Writer, name string, took time.Duration, report guest.Report, line render.Line, ran bool, err error) {
	engine := "interpreted"
	if report.Compiled {
		engine = "compiled"
	}
	fmt.Fprintf(out, "%s (%d ms, %s)\n", render.Clean(name), took.Milliseconds(), engine)
	if ran {
		fmt.Fprintln(out, "  "+strings.ReplaceAll(cmp.Or(draw.ANSI(line), "(nothing)"), "\n", "\n  "))
	}
	if err != nil {
		fmt.Fprint(out, printable.Lines("  error: ", err.Error()))
		if strings.HasSuffix(err.Error(), strings.TrimSpace(report.Stderr)) {
			report.Stderr = ""
		}
	}
	if report.Compiled && took > draw.FormatterTime {
		report.Warnings = append(report.Warnings, fmt.Sprintf("the status line would give up after %v", draw.FormatterTime))
	}
	fmt.Fprint(out, printable.Lines("  stderr: ", report.Stderr), printable.Lines("  warning: ", strings.Join(report.Warnings, "\n")))
}

// maxRequestBytes is well above a request with a full registry and the largest script.
const maxRequestBytes = 64 * files.MiB

// Replay runs a formatter on a saved request, writes a report, and says whether it ran.
func Replay(ctx context.Context, out io.Writer, f guest.Formatter, file string) (ok bool, err error) {
	request, err := files.ReadText(file, maxRequestBytes)
	if err != nil {
		return false, err
	}
	start := time.Now()
	report, options, err := f.Replay(ctx, request)
	writeRun(out, file, time.Since(start), report, draw.Fit(report.Layout, options), err == nil, err)
	return err == nil, nil
}

// FromFile returns the settings with a module or a script in place of their own.
func FromFile(c config.Formatter, file string) (_ config.Formatter, err error) {
	file, err = filepath.Abs(file)
	own := config.Formatter{Tick: c.Tick, HostFields: c.HostFields, Options: c.Options, Project: c.Project}
	if strings.EqualFold(filepath.Ext(file), ".wasm") {
		own.Module = file
	} else {
		own.Script = file
	}
	return own, err
}
