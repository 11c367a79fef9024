package render

import (
	"cmp"
	"context"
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
		if item.Text != item.Value {
			segments[i].Cut, segments[i].Whole = item.Text, item.Value
		}
	}
	row := Row{Segments: segments, Separator: []Span{painted(frame.Separator, frame.Colors["separator"])}}
	return Layout{Rows: Wrap(row, frame.Options)}, nil
}

func (f *Frame) span(item *Item) Span {
	span := painted(item.prefix()+item.Text, cmp.Or(f.Colors[string(item.Level)], levelColor(item.Level)))
	note := item.Note
	if item.Stale {
		note = strings.TrimPrefix(note+", "+Age(f.Now.Sub(item.Updated)), ", ")
		span.Dim = true
		if stale := f.Colors["stale"]; stale != "" {
			span = painted(span.Text, stale)
		}
	}
	if note != "" {
		span.Text += " (" + note + ")"
	}
	span.URL = item.URL
	return span
}

func (item *Item) prefix() string {
	if item.Label == "" {
		return ""
	}
	return item.Label + ": "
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
