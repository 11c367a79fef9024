package wasm

import (
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/render"
)

// A decoder reads a response. Like Request, it avoids reflection, because
// every render decodes a kept answer.
type decoder struct {
	// err is the first value of the wrong type.
	err error
	// ignored, if it is not nil, collects the fields that are not known.
	ignored map[string]bool
}

func (f Formatter) decode(answer []byte, ignored map[string]bool) (layout render.Layout, err error) {
	response := gjson.ParseBytes(answer)
	if !response.IsObject() {
		return layout, f.errorf("printed %.60q, which is not a JSON object; diagnostics go to stderr", answer)
	}
	if !json.Valid(answer) {
		return layout, f.errorf("printed an answer that is not JSON: %w", json.Unmarshal(answer, new(any)))
	}
	d := &decoder{ignored: ignored}
	for name, value := range response.ForEach {
		if name.Str == "rows" {
			layout.Rows = list(d, "rows", value, d.rowField)
		} else {
			d.ignore(name.Str, "the response")
		}
	}
	if d.err != nil {
		return render.Layout{}, f.errorf("%w", d.err)
	}
	return layout, nil
}

// list reads an array of objects. setField reports whether it knows a name.
func list[T any](d *decoder, name string, array gjson.Result, setField func(*T, string, gjson.Result) bool) (items []T) {
	if !d.expect(array.IsArray(), name, array, "a list") {
		return nil
	}
	for _, object := range array.ForEach {
		items = append(items, *new(T))
		if d.expect(object.IsObject(), name, object, "a list of objects") {
			for field, value := range object.ForEach {
				if !setField(&items[len(items)-1], field.Str, value) {
					d.ignore(field.Str, name)
				}
			}
		}
	}
	return items
}

func (d *decoder) rowField(row *render.Row, name string, value gjson.Result) (known bool) {
	switch name {
	case "segments":
		row.Segments = list(d, name, value, d.segmentField)
	case "separator":
		row.Separator = list(d, name, value, d.spanField)
	case "end":
		row.End = list(d, name, value, d.spanField)
	default:
		return false
	}
	return true
}

func (d *decoder) segmentField(segment *render.Segment, name string, value gjson.Result) (known bool) {
	switch name {
	case "spans":
		segment.Spans = list(d, name, value, d.spanField)
	case "priority":
		d.expect(value.Type == gjson.Number, name, value, "a number")
		segment.Priority = value.Num
	default:
		return false
	}
	return true
}

func (d *decoder) spanField(span *render.Span, name string, value gjson.Result) (known bool) {
	if to := map[string]*string{"text": &span.Text, "fg": &span.FG, "bg": &span.BG, "align": &span.Align}[name]; to != nil {
		d.expect(value.Type == gjson.String, name, value, "a string")
		*to = value.Str
	} else if to := map[string]*bool{"bold": &span.Bold, "dim": &span.Dim, "italic": &span.Italic, "underline": &span.Underline}[name]; to != nil {
		d.expect(value.IsBool(), name, value, "true or false")
		*to = value.Bool()
	} else if to := map[string]*int{"min_width": &span.MinWidth, "max_width": &span.MaxWidth}[name]; to != nil {
		d.expect(value.Type == gjson.Number, name, value, "a number")
		*to = int(value.Int())
	} else {
		return false
	}
	return true
}

// expect returns right. A null is never wrong: it is what many languages write for nothing.
func (d *decoder) expect(right bool, name string, value gjson.Result, want string) bool {
	if !right && value.Type != gjson.Null && d.err == nil {
		d.err = fmt.Errorf("answered with %.40s for %s, which must be %s", value.Raw, name, want)
	}
	return right
}

func (d *decoder) ignore(field, in string) {
	if d.ignored != nil {
		d.ignored[fmt.Sprintf("unknown field %.40q in %s", field, in)] = true
	}
}
