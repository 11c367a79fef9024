package render

import (
	"slices"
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
	f := newFitting(row, o)
	if len(f.segments) == 0 {
		return
	}
	f.shorten()
	f.drop()
	f.cutLast()
	f.addMore()
	if o.Grow {
		f.grow()
	}
	for _, segment := range f.segments {
		if segment.item != nil {
			l.Topics = append(l.Topics, segment.item.Topic)
		}
	}
	l.Dropped += f.dropped
	if spans := f.join(); len(spans) > 0 {
		l.rows = append(l.rows, spans)
	}
}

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
