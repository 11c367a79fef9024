package render

import (
	"strings"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/link"
)

// shape returns spans with their text clean, cut and padded, less the empty ones.
func (r Ruler) shape(spans []Span) []Span {
	shaped := make([]Span, 0, len(spans))
	for _, span := range spans {
		span.Text = cleanSpan(span.Text)
		if span.Fill && r.Width(span.Text) != 1 {
			span.Text = " "
		}
		if span.URL != "" && link.Check(span.URL) != nil {
			span.URL = ""
		}
		span.MinWidth = min(span.MinWidth, core.MaxSize)
		if span.Fill {
			span.MinWidth = 0
		}
		if span.MaxWidth > 0 {
			span.Text = r.Cut(span.Text, span.MaxWidth)
			span.MinWidth = min(span.MinWidth, span.MaxWidth)
		}
		if span.MinWidth > 0 {
			span.Text = pad(span.Text, span.MinWidth-r.Width(span.Text), span.Align)
		}
		if span.Text != "" {
			shaped = append(shaped, span)
		}
	}
	return shaped
}

func pad(text string, cells int, align string) string {
	cells, left := max(cells, 0), 0
	switch align {
	case "right":
		left = cells
	case "center":
		left = cells / 2
	}
	return strings.Repeat(" ", left) + text + strings.Repeat(" ", cells-left)
}

func (r Ruler) spansWidth(spans []Span) int {
	width := 0
	for _, span := range spans {
		width += r.Width(span.Text)
	}
	return width
}

// cutSpans is Cut across spans. The ellipsis takes the style of the span that it cuts.
func (r Ruler) cutSpans(spans []Span, cells int) []Span {
	if r.spansWidth(spans) <= cells {
		return spans
	}
	r.Ellipsis = r.ellipsisWithin(cells)
	last := 0
	for ; r.Width(spans[last].Text) <= cells-r.Width(r.Ellipsis); last++ {
		cells -= r.Width(spans[last].Text)
	}
	spans[last].Text = r.cutShort(spans[last].Text, cells)
	if spans[last].Text == "" {
		return spans[:last]
	}
	return spans[:last+1]
}
