package render

import (
	"context"
	"sort"
	"strconv"
	"time"

	"github.com/topicline/topicline/core"
)

// Default is the built-in Formatter. It joins the values with the separator,
// colours them by level, and dims the stale ones and adds their age.
type Default struct{}

// Format implements Formatter. It never fails.
func (Default) Format(_ context.Context, frame Frame) (Layout, error) {
	segments := make([]Segment, len(frame.Items))
	spans := make([]Span, len(frame.Items))
	for i, item := range frame.Items {
		spans[i] = Span{Text: item.Text, FG: levelColor(item.Level), Dim: item.Stale}
		if item.Stale {
			spans[i].Text += " (" + Age(frame.Now.Sub(item.Updated)) + ")"
		}
		segments[i] = Segment{Priority: priority(item), Spans: spans[i : i+1 : i+1], topic: item.Topic}
	}
	if frame.MaxRows <= 1 || frame.Columns == 0 {
		return Layout{Rows: []Row{{Segments: segments, Separator: []Span{{Text: frame.Separator}}}}}, nil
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

// wrap fills rows in order, and leaves room on the last to count the omitted.
func wrap(segments []Segment, omitted int, options Options) []Row {
	var rows []Row
	used, gap := 0, options.Width(options.Separator)
	for i, segment := range segments {
		width := options.Width(segment.Spans[0].Text)
		if i == len(segments)-1 {
			width += len(overflow(omitted))
		}
		if used += gap + width; len(rows) == 0 || used > options.Columns {
			rows = append(rows, Row{Separator: []Span{{Text: options.Separator}}})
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

func priority(item Item) float64 {
	switch {
	case item.Pinned:
		return 3
	case item.Level == core.Error:
		return 2
	case item.Level == core.Warn:
		return 1
	default:
		return 0
	}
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

// Age writes a length of time in its largest unit, rounded down: 40s, 3h, 2d.
func Age(d time.Duration) string {
	unit, suffix := time.Second, "s"
	switch {
	case d >= 24*time.Hour:
		unit, suffix = 24*time.Hour, "d"
	case d >= time.Hour:
		unit, suffix = time.Hour, "h"
	case d >= time.Minute:
		unit, suffix = time.Minute, "m"
	}
	return strconv.FormatInt(int64(max(d, 0)/unit), 10) + suffix
}
