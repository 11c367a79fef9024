package render

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/topicline/topicline/core"
)

const (
	// maxColumns stands in for an unknown width. No terminal is as wide, and
	// it keeps a long separator between many segments from making gigabytes.
	maxColumns = 1 << 20
	// maxSeparatorSpans does the same for a separator of many spans.
	maxSeparatorSpans = 16
	// minCutCells is the least of a segment that is worth showing.
	minCutCells = 3
)

// A fitting is one row on its way to the width that it must have.
type fitting struct {
	Options
	separator, divider, end []Span
	segments                []Segment
	// fills are the segments that were only a fill. Each segment's group counts those before it.
	fills []Span
	// width leaves out count, which says how many segments were dropped.
	width, columns, dropped int
	count                   string
	// worst is the worst level among the segments that are counted.
	worst core.Level
}

func newFitting(row Row, o Options) *fitting {
	f := &fitting{
		Options: o, columns: cmp.Or(max(o.Columns, 0), maxColumns), dropped: row.Omitted, count: overflow(row.Omitted), worst: row.OmittedLevel,
		separator: o.shape(row.Separator[:min(len(row.Separator), maxSeparatorSpans)]), end: o.shape(row.End),
		segments: make([]Segment, 0, len(row.Segments)),
	}
	gap := o.spansWidth(f.separator)
	f.width = o.spansWidth(f.end) - gap
	if divider := o.shape(row.Divider[:min(len(row.Divider), maxSeparatorSpans)]); o.spansWidth(divider) == gap {
		f.divider = divider
	}
	for _, segment := range row.Segments {
		segment.Spans = o.shape(segment.Spans)
		switch {
		case len(segment.Spans) == 1 && segment.Spans[0].Fill:
			f.fills = append(f.fills, segment.Spans[0])
		case len(segment.Spans) > 0:
			segment.group = len(f.fills)
			f.segments = append(f.segments, segment)
			f.width += gap + o.spansWidth(segment.Spans)
		}
	}
	return f
}

func (f *fitting) spare() int { return f.columns - f.width - len(f.count) }

func (f *fitting) shorten() {
	if f.spare() >= 0 || !slices.ContainsFunc(f.segments, func(s Segment) bool { return len(s.Short) > 0 }) {
		return
	}
	for _, i := range dropOrder(f.segments) {
		short := f.shape(f.segments[i].Short)
		if saved := f.spansWidth(f.segments[i].Spans) - f.spansWidth(short); f.spare() < 0 && len(short) > 0 && saved > 0 {
			f.segments[i].Spans, f.width = short, f.width-saved
		}
	}
}

func (f *fitting) drop() {
	if f.spare() >= 0 {
		return
	}
	order, n, gap := dropOrder(f.segments), 0, f.spansWidth(f.separator)
	for ; n < len(order)-1 && f.spare() < 0; n++ {
		segment := &f.segments[order[n]]
		f.width -= gap + f.spansWidth(segment.Spans)
		if !segment.Minor {
			f.dropped++
			f.worst = worse(f.worst, segment.Level)
			f.count = overflow(f.dropped)
		}
	}
	f.segments = without(f.segments, order[:n])
}

// cutLast cuts the one segment that is left, which matters more than what follows it.
func (f *fitting) cutLast() {
	if f.spare() >= 0 {
		return
	}
	if f.columns-f.spansWidth(f.end)-len(f.count) < minCutCells {
		f.end = nil
	}
	if f.columns-len(f.count) < minCutCells {
		f.count = ""
	}
	f.segments[0].Spans = f.cutSpans(f.segments[0].Spans, f.columns-f.spansWidth(f.end)-len(f.count))
	f.width = f.columns - len(f.count)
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
