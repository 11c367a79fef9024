package render

import (
	"cmp"
	"context"
	"sort"
	"strings"

	"github.com/topicline/topicline/core"
)

// Default is the built-in Formatter. It joins the values with the separator,
// colours them by level, and dims the stale ones and adds their age.
type Default struct{}

// Format implements Formatter. It never fails.
func (Default) Format(_ context.Context, frame Frame) (Layout, error) {
	segments := make([]Segment, len(frame.Items))
	spans := make([]Span, len(frame.Items))
	for i := range frame.Items {
		item := &frame.Items[i]
		spans[i] = frame.span(item)
		segments[i] = Segment{Priority: priority(item), Spans: spans[i : i+1 : i+1], item: item}
	}
	if frame.MaxRows <= 1 || frame.Columns == 0 {
		return Layout{Rows: []Row{frame.row(segments)}}, nil
	}
	// Drop the fewest topics that lets the rest wrap into the rows.
	order := dropOrder(segments)
	wrapDropping := func(n int) []Row { return wrap(without(segments, order[:n]), n, frame.Options) }
	rows := wrapDropping(0)
	if len(rows) > frame.MaxRows {
		rows = wrapDropping(sort.Search(len(segments)-1, func(n int) bool { return len(wrapDropping(n)) <= frame.MaxRows }))
	}
	return Layout{Rows: rows}, nil
}

func (o Options) row(segments []Segment) Row {
	return Row{Segments: segments, Separator: []Span{{Text: o.Separator, FG: o.Colors["separator"]}}}
}

func (f *Frame) span(item *Item) Span {
	span := Span{Text: item.prefix() + item.Text, FG: cmp.Or(f.Colors[string(item.Level)], levelColor(item.Level)), URL: item.URL}
	note := item.Note
	if item.Stale {
		note = strings.TrimPrefix(note+", "+Age(f.Now.Sub(item.Updated)), ", ")
		span.FG, span.Dim = cmp.Or(f.Colors["stale"], span.FG), f.Colors["stale"] == ""
	}
	if note != "" {
		span.Text += " (" + note + ")"
	}
	return span
}

func (item *Item) prefix() string {
	if item.Label == "" {
		return ""
	}
	return item.Label + ": "
}

// wrap fills rows in order, and leaves room on the last to count the omitted.
func wrap(segments []Segment, omitted int, options Options) []Row {
	var rows []Row
	used, gap := 0, options.Width(options.Separator)
	for i, segment := range segments {
		width := options.Width(segment.Spans[0].Text)
		if i == len(segments)-1 {
			width += len(overflow(omitted))
		}
		used += gap + width
		if len(rows) == 0 || used > options.Columns {
			rows = append(rows, options.row(nil))
			used = width
		}
		row := &rows[len(rows)-1]
		row.Segments = append(row.Segments, segment)
		if i == len(segments)-1 {
			row.omitted = omitted
		}
	}
	return rows
}

// priority puts shared topics below all others, so that a flood of them crowds out nothing local.
func priority(item *Item) (rank float64) {
	switch {
	case item.Pinned:
		return 3
	case item.Level == core.Error:
		rank = 2
	case item.Level == core.Warn:
		rank = 1
	}
	if item.Channel != "" {
		rank -= 4
	}
	return rank
}

func levelColor(level core.Level) string {
	switch level {
	case core.OK:
		return "green"
	case core.Warn:
		return "yellow"
	case core.Error:
		return "red"
	default:
		return ""
	}
}
