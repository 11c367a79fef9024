package render

import "github.com/topicline/topicline/internal/paint"

// IsColor reports whether s names a colour for a Span.
func IsColor(s string) bool { return paint.ParseColor(s).Kind != paint.None }

// painted returns a span in a style that Options.Colors has.
func painted(text, style string) Span {
	p := paint.Of(style)
	return Span{Text: text, FG: p.FG, BG: p.BG, Bold: p.Bold}
}
