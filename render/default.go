package render

import (
	"context"
	"slices"
	"strings"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/paint"
)

// Default is the built-in Formatter. It draws the frame's Line, or else its topics, in the frame's style.
// A row that has only topics wraps into MaxRows.
type Default struct{}

// Format implements Formatter. It never fails.
func (Default) Format(_ context.Context, frame Frame) (layout Layout, _ error) {
	line := frame.Line
	if line == nil {
		line = [][]Segment{frame.TopicSegments()}
	}
	style := newStyler(&frame)
	wrapping := frame.Options
	wrapping.MaxRows = min(frame.MaxRows, MaxRows+1-len(line))
	for _, segments := range line {
		switch {
		case len(segments) == 0 && len(line) > 1:
		case slices.ContainsFunc(segments, func(s Segment) bool { return s.item == nil }):
			layout.Rows = append(layout.Rows, style.row(segments))
		default:
			layout.Rows = append(layout.Rows, Wrap(style.row(segments), wrapping)...)
		}
	}
	return layout, nil
}

// TopicSegments returns a segment for each of the Items, to place in a Line.
// It has the colour of its level, and a stale one is dimmed and shows its age.
func (f Frame) TopicSegments() []Segment {
	segments := make([]Segment, len(f.Items))
	spans := make([]Span, len(f.Items))
	for i := range f.Items {
		item := &f.Items[i]
		spans[i] = f.span(item)
		segments[i] = Segment{Name: "topic", Index: i, Level: item.Level, Priority: priority(item), Spans: spans[i : i+1 : i+1], item: item}
		if item.Text != item.Value {
			segments[i].Cut = item.Text
			segments[i].Whole = item.Value
		}
	}
	return segments
}

func (f *Frame) span(item *Item) Span {
	span := painted(item.prefix()+item.Text, paint.OfLevel(f.Colors, string(item.Level)))
	note := item.Note
	if item.Stale {
		note = strings.TrimPrefix(note+", "+Age(f.Now.Sub(item.Updated)), ", ")
		span.Dim = true
		if stale := f.Colors["stale"]; stale != "" {
			span = painted(span.Text, paint.Of(stale))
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
