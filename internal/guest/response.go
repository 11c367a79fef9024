package guest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/topicline/topicline/render"
)

// decode reads an answer that conform has passed, and removes the links that it may not make.
func decode(answer []byte, frame render.Frame) (layout render.Layout, err error) {
	if err := json.Unmarshal(answer, &layout); err != nil {
		return render.Layout{}, err
	}
	EachSpan(layout, func(span *render.Span, _ bool) {
		if span.URL != "" && !slices.ContainsFunc(frame.Items, func(item render.Item) bool { return item.URL == span.URL }) {
			span.URL = ""
		}
	})
	return layout, nil
}

// EachSpan visits every span of a layout. A joint is a separator or a row's end.
func EachSpan(layout render.Layout, visit func(span *render.Span, inJoint bool)) {
	all := func(spans []render.Span, inJoint bool) {
		for i := range spans {
			visit(&spans[i], inJoint)
		}
	}
	for _, row := range layout.Rows {
		all(row.Separator, true)
		all(row.End, true)
		for _, segment := range row.Segments {
			all(segment.Spans, false)
			all(segment.Short, false)
		}
	}
}

// conform rewrites a fresh answer to have exactly the fields and types of
// render.Layout. If ignored is not nil, it collects the fields that are not known.
//
// Unmarshal alone would match names in any letter case, refuse a width of 2.0,
// and word its errors for a Go programmer.
func (j job) conform(answer []byte, ignored map[string]bool) ([]byte, error) {
	if !bytes.HasPrefix(bytes.TrimSpace(answer), []byte("{")) {
		return nil, j.errorf("printed %.60q, which is not a JSON object; diagnostics go to stderr", answer)
	}
	var response any
	if err := json.Unmarshal(answer, &response); err != nil {
		return nil, j.errorf("printed an answer that is not JSON: %w", err)
	}
	response, err := conformValue(response, reflect.TypeFor[render.Layout](), "the response", ignored)
	if err != nil {
		return nil, j.errorf("%w", err)
	}
	return json.Marshal(response)
}

func conformValue(value any, t reflect.Type, name string, ignored map[string]bool) (_ any, err error) {
	kind := t.Kind()
	switch typed := value.(type) {
	case nil: // It is what many languages write for nothing.
		return nil, nil
	case map[string]any:
		if kind == reflect.Struct {
			return typed, conformObject(typed, t, name, ignored)
		}
	case []any:
		if kind == reflect.Slice {
			for i := 0; i < len(typed) && err == nil; i++ {
				typed[i], err = conformValue(typed[i], t.Elem(), name, ignored)
			}
			return typed, err
		}
	case float64:
		if kind == reflect.Int {
			return int(min(max(typed, 0), math.MaxInt32)), nil
		}
	}
	if reflect.TypeOf(value) == t {
		return value, nil
	}
	want := map[reflect.Kind]string{
		reflect.Struct: "a list of objects",
		reflect.Slice:  "a list",
		reflect.String: "a string",
		reflect.Bool:   "true or false",
	}
	raw, _ := json.Marshal(value)
	return nil, fmt.Errorf("answered with %.40s for %s, which must be %s", raw, name, cmp.Or(want[kind], "a number"))
}

func conformObject(object map[string]any, t reflect.Type, name string, ignored map[string]bool) (err error) {
	given := maps.Clone(object)
	clear(object)
	for field := range t.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if value, found := given[key]; found && key != "" && key != "-" && err == nil {
			delete(given, key)
			object[key], err = conformValue(value, field.Type, key, ignored)
		}
	}
	for key := range given {
		if ignored != nil {
			ignored[fmt.Sprintf("unknown field %.40q in %s", key, name)] = true
		}
	}
	return err
}
