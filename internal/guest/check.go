package guest

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/topicline/topicline/render"
)

// A Report is what a formatter's author wants to know about one run.
type Report struct {
	Layout   render.Layout
	Stderr   string
	Warnings []string
	Compiled bool
}

// Check is Format without remembered answers or failures, and with a Report,
// which it fills in as far as it gets.
func (f Formatter) Check(ctx context.Context, frame render.Frame) (Report, error) {
	j, err := f.newJob(frame)
	if err != nil {
		return Report{}, err
	}
	j.request, _ = f.Request(frame)
	out := j.run(ctx, runTime)
	report, ignored := Report{Stderr: out.stderr, Compiled: out.compiled}, map[string]bool{}
	if out.err == nil {
		out.answer, out.err = j.conform(out.answer, ignored)
	}
	if out.err != nil {
		return report, out.err
	}
	if report.Layout, err = decode(out.answer, frame); err != nil {
		return report, err
	}
	if n := len(report.Layout.Rows); n > render.MaxRows {
		ignored[fmt.Sprintf("%d rows; only the first %d are drawn", n, render.MaxRows)] = true
	}
	EachSpan(report.Layout, func(span *render.Span, inJoint bool) {
		if !slices.Contains([]string{"", "left", "right", "center"}, span.Align) {
			ignored[fmt.Sprintf("unknown align %.40q", span.Align)] = true
		}
		for _, color := range []string{span.FG, span.BG} {
			if color != "" && !render.IsColor(color) && (!inJoint || color != "previous" && color != "next") {
				ignored[fmt.Sprintf("unknown colour %.40q", color)] = true
			}
		}
	})
	report.Warnings = slices.Sorted(maps.Keys(ignored))
	return report, nil
}
