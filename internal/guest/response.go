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

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// decode reads an answer that conform has passed. It removes the links, and the text to grow into, that the formatter was not given.
func decode(answer []byte, given []string) (layout render.Layout) {
	ifGiven := func(text string) string {
		if text != "" && slices.Contains(given, text) {
			return text
		}
		return ""
	}
	layout.Rows = decodeList(gjson.GetBytes(answer, "rows"), func(row *render.Row, key string, value gjson.Result) {
		switch key {
		case "segments":
			row.Segments = decodeList(value, setSegmentField)
		case "separator":
			row.Separator = decodeList(value, setSpanField)
		case "divider":
			row.Divider = decodeList(value, setSpanField)
		case "end":
			row.End = decodeList(value, setSpanField)
		case "omitted":
			row.Omitted = int(value.Int())
		case "omitted_level":
			row.OmittedLevel = core.Level(value.Str)
		}
	})
	EachSpan(layout, func(span *render.Span, _ bool) { span.URL = ifGiven(span.URL) })
	for _, row := range layout.Rows {
		for i := range row.Segments {
			row.Segments[i].Whole = ifGiven(row.Segments[i].Whole)
			row.Segments[i].More = ifGiven(row.Segments[i].More)
		}
	}
	return layout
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
		all(row.Divider, true)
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
	if reflect.TypeOf(value).Kind() == kind {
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
			// A formatter that is older than these fields may have used their names for something else.
			if err != nil && slices.Contains([]string{"divider", "omitted", "omitted_level", "cut", "whole", "more", "level"}, key) {
				object[key], err = nil, nil
			}
		}
	}
	for key := range given {
		isOfAPart := name == "segments" && slices.Contains([]string{"name", "index", "text"}, key)
		if ignored != nil && !isOfAPart {
			ignored[fmt.Sprintf("unknown field %.40q in %s", key, name)] = true
		}
	}
	return err
}

// given lists the links, and the text to grow into, that a formatter gets with a frame.
func given(frame render.Frame) (texts []string) {
	for _, item := range frame.Items {
		texts = append(texts, item.URL, item.Value)
	}
	for _, row := range frame.Line {
		for _, segment := range row {
			texts = append(texts, segment.More)
			for _, span := range segment.Spans {
				texts = append(texts, span.URL)
			}
		}
	}
	return texts
}

// decodeList reads a list of objects. A kept answer is read at every drawing, so this too does without encoding/json.
func decodeList[T any](list gjson.Result, set func(item *T, key string, value gjson.Result)) (items []T) {
	for _, object := range list.Array() {
		var item T
		for key, value := range object.ForEach {
			set(&item, key.Str, value)
		}
		items = append(items, item)
	}
	return items
}

func setSegmentField(s *render.Segment, key string, value gjson.Result) {
	switch key {
	case "spans":
		s.Spans = decodeList(value, setSpanField)
	case "short":
		s.Short = decodeList(value, setSpanField)
	case "priority":
		s.Priority = value.Num
	case "minor":
		s.Minor = value.Bool()
	case "cut":
		s.Cut = value.Str
	case "whole":
		s.Whole = value.Str
	case "more":
		s.More = value.Str
	case "level":
		s.Level = core.Level(value.Str)
	}
}

func setSpanField(s *render.Span, key string, value gjson.Result) {
	switch key {
	case "text":
		s.Text = value.Str
	case "fg":
		s.FG = value.Str
	case "bg":
		s.BG = value.Str
	case "url":
		s.URL = value.Str
	case "align":
		s.Align = value.Str
	case "bold":
		s.Bold = value.Bool()
	case "dim":
		s.Dim = value.Bool()
	case "italic":
		s.Italic = value.Bool()
	case "underline":
		s.Underline = value.Bool()
	case "fill":
		s.Fill = value.Bool()
	case "min_width":
		s.MinWidth = int(value.Int())
	case "max_width":
		s.MaxWidth = int(value.Int())
	}
}
