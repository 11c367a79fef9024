package render

import (
	"strings"

	"github.com/topicline/topicline/internal/paint"
)

// blank stands first in a row that starts with a fill, because hosts drop leading spaces.
const blank = "\u2800"

// join puts the separators between the segments, and stretches the fills.
func (f *fitting) join() []Span {
	var spans []Span
	group, spare := 0, f.spare()
	for i, segment := range f.segments {
		switch {
		case segment.group == group || f.Columns <= 0:
			if i > 0 {
				joint, next := f.separator, segment.Spans[0].BG
				if len(f.divider) > 0 && spans[len(spans)-1].BG == next {
					joint = f.divider
				}
				spans = appendJoint(spans, joint, next)
			}
		case i == 0 && spare > 0:
			spans, spare = append(spans, f.fills[0]), spare-1
		case i > 0:
			// The fill has the separator's cells, and ends the group before it as a row is ended.
			spare += f.spansWidth(f.separator)
			if end := f.spansWidth(f.end); spare >= end {
				spans, spare = appendJoint(spans, f.end, ""), spare-end
			}
			if spare > 0 {
				spans, spare = append(spans, f.fills[group]), spare-1
			}
		}
		spans, group = append(spans, segment.Spans...), segment.group
	}
	spans = appendJoint(spans, f.end, "")
	spans = append(spans, f.countSpans()...)
	if f.Columns <= 0 {
		return spans
	}
	return stretch(spans, spare, len(f.fills)-group)
}

// countSpans draws the +N, if there is one.
func (f *fitting) countSpans() []Span {
	style := paint.OfLevel(f.Colors, string(f.worst))
	switch {
	case f.count == "":
		return nil
	case !f.ColorCount || worse("", f.worst) == "" || style == paint.Paint{}:
		return []Span{{Text: f.count}}
	default:
		return []Span{{Text: " "}, painted(strings.TrimSpace(f.count), style)}
	}
}

// stretch shares the spare cells evenly among the fills. Those after the row's end are not drawn.
func stretch(spans []Span, spare, trailing int) []Span {
	fills := trailing
	for _, span := range spans {
		if span.Fill {
			fills++
		}
	}
	for i, span := range spans {
		if span.Fill {
			share := spare / fills
			spans[i].Text, spare, fills = strings.Repeat(span.Text, 1+share), spare-share, fills-1
			if i == 0 && span.Text == " " {
				spans[i].Text = blank + spans[i].Text[1:]
			}
		}
	}
	return spans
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
