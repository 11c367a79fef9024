package render

import (
	"cmp"
	"slices"
	"strconv"
)

// A Line is a Layout that has been cleaned and fitted, ready to encode.
type Line struct {
	// Dropped counts the segments for which there was no room.
	Dropped int
	// Topics names those that are drawn. Only the Default formatter says.
	Topics []string

	rows [][]Span
}

// Fit is the last pass over any Formatter's answer. It cleans all text, pads
// and cuts the spans, and makes every row fit options.Columns.
func Fit(layout Layout, options Options) Line {
	var line Line
	for _, row := range layout.Rows[:min(len(layout.Rows), MaxRows)] {
		line.addRow(row, options)
	}
	if layout.Notice != "" {
		line.addNotice(layout.Notice, options)
	}
	return line
}

func (l *Line) addRow(row Row, o Options) {
	separator, end := o.shape(row.Separator[:min(len(row.Separator), maxSeparatorSpans)]), o.shape(row.End)
	segments := make([]Segment, 0, len(row.Segments))
	for _, segment := range row.Segments {
		if segment.Spans = o.shape(segment.Spans); len(segment.Spans) > 0 {
			segments = append(segments, segment)
		}
	}
	if len(segments) == 0 {
		return
	}
	dropped := row.omitted
	columns := o.Columns
	if columns <= 0 {
		columns = maxColumns
	}
	gap := o.spansWidth(separator)
	width := o.spansWidth(end) - gap
	for _, segment := range segments {
		width += gap + o.spansWidth(segment.Spans)
	}
	if width+len(overflow(dropped)) > columns {
		order, n := dropOrder(segments), 0
		for ; n < len(order)-1 && width+len(overflow(dropped+n)) > columns; n++ {
			width -= gap + o.spansWidth(segments[order[n]].Spans)
		}
		segments, dropped = without(segments, order[:n]), dropped+n
	}
	count := overflow(dropped)
	if width+len(count) > columns {
		// One segment is left. It matters more than what follows it.
		if columns-o.spansWidth(end)-len(count) < minCutCells {
			end = nil
		}
		if columns-len(count) < minCutCells {
			count = ""
		}
		segments[0].Spans = o.cutSpans(segments[0].Spans, columns-o.spansWidth(end)-len(count))
	}

	var spans []Span
	for i, segment := range segments {
		if i > 0 {
			spans = appendJoint(spans, separator, segment.Spans[0].BG)
		}
		spans = append(spans, segment.Spans...)
		if segment.topic != "" {
			l.Topics = append(l.Topics, segment.topic)
		}
	}
	spans = appendJoint(spans, end, "")
	if count != "" {
		spans = append(spans, Span{Text: count})
	}
	l.Dropped += dropped
	if len(spans) > 0 {
		l.rows = append(l.rows, spans)
	}
}

const (
	// maxColumns stands in for an unknown width. No terminal is as wide, and
	// it keeps a long separator between many segments from making gigabytes.
	maxColumns = 1 << 20
	// maxSeparatorSpans does the same for a separator of many spans.
	maxSeparatorSpans = 16
	// minCutCells is the least of a segment that is worth showing.
	minCutCells = 3
)

func (l *Line) addNotice(text string, o Options) {
	notice := Span{Text: Clean(text), FG: "yellow"}
	if last := len(l.rows) - 1; last >= 0 {
		joined := slices.Concat(l.rows[last], []Span{{Text: " "}, notice})
		if o.Columns <= 0 || o.spansWidth(joined) <= o.Columns {
			l.rows[last] = joined
			return
		}
	}
	l.rows = l.rows[:min(len(l.rows), MaxRows-1)]
	l.addRow(Row{Segments: []Segment{{Spans: []Span{notice}}}}, o)
}

func overflow(dropped int) string {
	if dropped == 0 {
		return ""
	}
	return " +" + strconv.Itoa(dropped)
}

// dropOrder returns the indexes of segments, the first to be dropped first.
func dropOrder(segments []Segment) []int {
	order := make([]int, len(segments))
	for i := range order {
		order[i] = len(order) - 1 - i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(segments[a].Priority, segments[b].Priority) })
	return order
}

func without(segments []Segment, indexes []int) []Segment {
	gone := make([]bool, len(segments))
	for _, i := range indexes {
		gone[i] = true
	}
	kept := make([]Segment, 0, len(segments)-len(indexes))
	for i, segment := range segments {
		if !gone[i] {
			kept = append(kept, segment)
		}
	}
	return kept
}

// appendJoint adds a separator or an end, with its neighbours' colours filled in.
func appendJoint(spans, joint []Span, next string) []Span {
	previous := ""
	if len(spans) > 0 {
		previous = spans[len(spans)-1].BG
	}
	resolve := func(color string) string {
		switch color {
		case "previous":
			return previous
		case "next":
			return next
		default:
			return color
		}
	}
	for _, span := range joint {
		span.FG, span.BG = resolve(span.FG), resolve(span.BG)
		spans = append(spans, span)
	}
	return spans
}
