package render

import (
	"slices"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/paint"
)

// IsColor reports whether s names a colour for a Span.
func IsColor(s string) bool { return paint.ParseColor(s).Kind != paint.None }

func painted(text string, p paint.Paint) Span {
	return Span{Text: text, FG: p.FG, BG: p.BG, Bold: p.Bold}
}

// worse returns the more serious of two levels. Any level is more serious than text that names none.
func worse(a, b core.Level) core.Level {
	order := []core.Level{core.Info, core.OK, core.Warn, core.Error}
	if slices.Index(order, b) > slices.Index(order, a) {
		return b
	}
	return a
}
