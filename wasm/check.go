package wasm

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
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
	if report.Layout, err = f.decode(out.answer); err != nil {
		return report, err
	}
	var answer any
	_ = json.Unmarshal(out.answer, &answer) // a number out of range is all that can fail here
	warnings := map[string]bool{}
	findIgnored(answer, reflect.TypeFor[render.Layout](), "", warnings)
	if n := len(report.Layout.Rows); n > render.MaxRows {
		warnings[fmt.Sprintf("%d rows; only the first %d are drawn", n, render.MaxRows)] = true
	}
	report.Warnings = slices.Sorted(maps.Keys(warnings))
	return report, nil
}

// findIgnored walks decoded JSON beside the type that it is read into.
func findIgnored(value any, into reflect.Type, path string, warnings map[string]bool) {
	if items, ok := value.([]any); ok && into.Kind() == reflect.Slice {
		for _, item := range items {
			findIgnored(item, into.Elem(), path+"[]", warnings)
		}
	}
	object, ok := value.(map[string]any)
	if !ok || into.Kind() != reflect.Struct {
		return
	}
	known := map[string]reflect.Type{}
	for field := range into.Fields() {
		if tag := field.Tag.Get("json"); tag != "" && tag != "-" {
			known[tag] = field.Type
		}
	}
	for name, member := range object {
		text, _ := member.(string)
		switch at := path + "." + name; {
		case known[name] == nil:
			warnings[fmt.Sprintf("unknown field %.80s", at)] = true
		case text != "" && !understood(name, text):
			warnings[fmt.Sprintf("unknown value %.40q for %s", text, at)] = true
		default:
			findIgnored(member, known[name], at, warnings)
		}
	}
}

func understood(field, value string) bool {
	switch field {
	case "align":
		return value == "left" || value == "right" || value == "center"
	case "fg", "bg":
		// A colour is understood if it changes what is drawn.
		row := render.Row{Segments: []render.Segment{{Spans: []render.Span{{Text: "x", FG: value}}}}}
		return value == "previous" || value == "next" || render.Fit(render.Layout{Rows: []render.Row{row}}, render.Options{}).ANSI() != "x"
	default:
		return true
	}
}
