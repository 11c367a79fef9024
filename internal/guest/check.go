package guest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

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
	return j.check(ctx, given(frame))
}

// Replay is Check for a request that was saved. The formatter's present script takes the place of
// the one in it. It also returns the options with which the answer is to be fitted.
func (f Formatter) Replay(ctx context.Context, saved []byte) (_ Report, options render.Options, err error) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(saved, &members); err != nil {
		return Report{}, options, fmt.Errorf("it is not a JSON object: %w", err)
	}
	request := gjson.ParseBytes(saved)
	if request.Get("abi").Num != 1 || !request.Get("topics").IsArray() {
		return Report{}, options, errors.New(`it is no request, which has "abi": 1 and "topics"; make one with topicline formatter request`)
	}
	options.Columns, options.Grow = int(request.Get("columns").Int()), request.Get("grow").Bool()
	options.Ellipsis, options.AmbiguousWide = "…", request.Get("ambiguous_wide").Bool()
	if ellipsis := request.Get("ellipsis"); ellipsis.Exists() {
		options.Ellipsis = ellipsis.Str
	}
	j, err := f.newJob(render.Frame{})
	if err != nil {
		return Report{}, options, err
	}
	delete(members, "script")
	if f.Script != "" {
		script, _ := f.script() // newJob has read it.
		members["script"], _ = json.Marshal(script)
	}
	j.request, _ = json.Marshal(members)
	var given []string
	for _, text := range request.Get("[topics.#.url,topics.#.value,rows.#.segments.#.more]|@flatten:{\"deep\":true}").Array() {
		given = append(given, text.Str)
	}
	report, err := j.check(ctx, given)
	return report, options, err
}

// check judges a guest by its CPU time, so that a busy machine does not fail it.
func (j job) check(ctx context.Context, given []string) (Report, error) {
	out := j.run(ctx, lateTime)
	report, ignored := Report{Stderr: out.stderr, Compiled: out.compiled}, map[string]bool{}
	if out.err == nil {
		out.answer, out.err = j.conform(out.answer, ignored)
	}
	if out.err != nil {
		return report, out.err
	}
	report.Layout = decode(out.answer, given)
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
