package wasm

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/topicline/topicline/render"
)

// A Report is what a formatter's author wants to know about one run.
type Report struct {
	Layout render.Layout
	// Stderr is what the guest wrote there. It is not cleaned.
	Stderr string
	// Warnings name the parts of the answer that are ignored.
	Warnings []string
	// Compiled is false if the interpreter ran the module, which is slower.
	Compiled bool
}

// Check is Format without remembered answers or failures, and with a Report,
// which it fills in as far as it gets.
func (f Formatter) Check(ctx context.Context, frame render.Frame) (Report, error) {
	request, err := f.Request(frame)
	if err != nil {
		return Report{}, err
	}
	module, err := f.moduleKey()
	if err != nil {
		return Report{}, err
	}
	out := f.run(ctx, module, request)
	report := Report{Stderr: out.stderr, Compiled: out.compiled}
	if out.err != nil {
		return report, out.err
	}
	ignored := map[string]bool{}
	if report.Layout, err = f.decode(out.answer, ignored); err != nil {
		return report, err
	}
	if n := len(report.Layout.Rows); n > render.MaxRows {
		ignored[fmt.Sprintf("%d rows; only the first %d are drawn", n, render.MaxRows)] = true
	}
	for _, row := range report.Layout.Rows {
		findUnknownValues(slices.Concat(row.Separator, row.End), []string{"", "previous", "next"}, ignored)
		for _, segment := range row.Segments {
			findUnknownValues(segment.Spans, []string{""}, ignored)
		}
	}
	report.Warnings = slices.Sorted(maps.Keys(ignored))
	return report, nil
}

func findUnknownValues(spans []render.Span, specialColors []string, ignored map[string]bool) {
	for _, span := range spans {
		if !slices.Contains([]string{"", "left", "right", "center"}, span.Align) {
			ignored[fmt.Sprintf("unknown align %.40q", span.Align)] = true
		}
		for _, color := range []string{span.FG, span.BG} {
			// A colour is known if it changes what is drawn.
			row := render.Row{Segments: []render.Segment{{Spans: []render.Span{{Text: "x", FG: color}}}}}
			if !slices.Contains(specialColors, color) && render.Fit(render.Layout{Rows: []render.Row{row}}, render.Options{}).ANSI() == "x" {
				ignored[fmt.Sprintf("unknown colour %.40q", color)] = true
			}
		}
	}
}
