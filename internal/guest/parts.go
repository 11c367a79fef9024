package guest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/paint"
	"github.com/topicline/topicline/render"
)

// A Part is one drawn segment of the user's line.
type Part struct {
	render.Segment
	// Name is the segment's name in the config, or "topic".
	Name string
	// Index is a topic's place in the frame's items, and -1 for any other part.
	Index int
	Level core.Level
	// Steady is set if its text changes more often than once a minute by itself, and stands
	// for all of it that does not. An answer is then reused until the formatter's next tick.
	Steady string
}

// A Row is one row of the default line, with a part for each of its segments.
type Row struct {
	render.Row
	Parts []Part
}

// Wrap is render.Wrap for a row with parts.
func (r Row) Wrap(options render.Options) (rows []Row) {
	rest := r.Parts
	for _, wrapped := range render.Wrap(r.Row, options) {
		row := Row{Row: wrapped}
		// Wrapping keeps the segments' order, and does not copy their spans.
		for _, segment := range wrapped.Segments {
			i := slices.IndexFunc(rest, func(p Part) bool { return &p.Spans[0] == &segment.Spans[0] })
			row.Parts, rest = append(row.Parts, rest[i]), rest[i+1:]
		}
		rows = append(rows, row)
	}
	return rows
}

// Layout returns rows as the answer of a formatter that changes nothing.
func Layout(rows []Row) (layout render.Layout) {
	for _, row := range rows {
		layout.Rows = append(layout.Rows, row.Row)
	}
	return layout
}

// topicRows is the default line of a frame that has only topics and no style.
func topicRows(frame render.Frame) []Row {
	if len(frame.Items) == 0 {
		return nil
	}
	oneRow := frame
	oneRow.MaxRows = 1
	layout, _ := render.Default{}.Format(context.Background(), oneRow)
	row := Row{Row: layout.Rows[0]}
	for i, segment := range row.Segments {
		row.Parts = append(row.Parts, Part{Segment: segment, Name: "topic", Index: i, Level: frame.Items[i].Level})
	}
	return row.Wrap(frame.Options)
}

func appendRow(out []byte, r Row) []byte {
	out = appendList(append(out, `{"separator":`...), r.Separator, appendSpan)
	out = appendList(append(out, `,"divider":`...), r.Divider, appendSpan)
	out = appendList(append(out, `,"end":`...), r.End, appendSpan)
	out = appendList(fmt.Appendf(out, `,"omitted":%d,"segments":`, r.Omitted), r.Parts, appendPart)
	return append(out, '}')
}

func appendPart(out []byte, p Part) []byte {
	var text strings.Builder
	for _, span := range p.Spans {
		text.WriteString(span.Text)
	}
	out = fmt.Appendf(out, `{"name":%s,"index":%d,"text":%s,"level":%s,"priority":%g,"minor":%t,"spans":`,
		quote(p.Name), p.Index, quote(text.String()), quote(string(cmp.Or(p.Level, core.Info))), p.Priority, p.Minor)
	out = appendList(append(appendList(out, p.Spans, appendSpan), `,"short":`...), p.Short, appendSpan)
	return append(appendGiven(out, "cut", p.Cut, "whole", p.Whole), '}')
}

func appendSpan(out []byte, s render.Span) []byte {
	out = gjson.AppendJSONString(append(out, `{"text":`...), s.Text)
	out = strconv.AppendBool(append(out, `,"dim":`...), s.Dim)
	out = strconv.AppendBool(append(out, `,"fill":`...), s.Fill)
	if s.Bold {
		out = append(out, `,"bold":true`...)
	}
	return append(appendGiven(out, "fg", s.FG, "bg", s.BG, "url", s.URL), '}')
}

// appendColors writes the theme and [colors] as an object with a span's style for each key.
func appendColors(out []byte, colors map[string]string, convert func(paint.Paint) paint.Paint) []byte {
	out = append(out, '{')
	for i, key := range slices.Sorted(maps.Keys(colors)) {
		if i > 0 {
			out = append(out, ',')
		}
		p := convert(paint.Of(colors[key]))
		out = fmt.Appendf(out, `%s:{"bold":%t`, quote(key), p.Bold)
		out = append(appendGiven(out, "fg", strings.TrimSuffix(p.FG, "default"), "bg", strings.TrimSuffix(p.BG, "default")), '}')
	}
	return append(out, '}')
}
