package render

import (
	"iter"
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// A Ruler measures and cuts clean text in terminal cells. It never looks at
// the locale.
type Ruler struct {
	// Ellipsis ends text that was cut.
	Ellipsis string
	// AmbiguousWide counts characters such as █ and → as two cells.
	AmbiguousWide bool
}

// Width returns the cells that s takes.
func (r Ruler) Width(s string) int {
	if isPlainASCII(s) {
		return len(s)
	}
	width := 0
	for _, cells := range r.clusters(s) {
		width += cells
	}
	return width
}

// clusters yields each grapheme cluster of s with its width.
func (r Ruler) clusters(s string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for g := (displaywidth.Options{EastAsianWidth: r.AmbiguousWide}).StringGraphemes(s); g.Next(); {
			cells := g.Width()
			// A skin tone makes an emoji of a narrow symbol such as ✌.
			if cells == 1 && len(g.Value()) > 4 && strings.ContainsAny(g.Value(), "🏻🏼🏽🏾🏿") {
				cells = 2
			}
			if !yield(g.Value(), cells) {
				return
			}
		}
	}
}

// Cut shortens s to at most cells, between grapheme clusters. The ellipsis
// counts toward cells, and is left out if it alone is wider.
func (r Ruler) Cut(s string, cells int) string {
	if r.Width(s) <= cells {
		return s
	}
	return r.cutShort(s, cells)
}

// cutShort is Cut for text that goes on beyond s, so it ends in the ellipsis
// even if s itself fits.
func (r Ruler) cutShort(s string, cells int) string {
	ellipsis := r.ellipsisWithin(cells)
	cells -= r.Width(ellipsis)
	end := 0
	for cluster, width := range r.clusters(s) {
		if cells -= width; cells < 0 {
			break
		}
		end += len(cluster)
	}
	return s[:end] + ellipsis
}

func (r Ruler) ellipsisWithin(cells int) string {
	if ellipsis := cleanSpan(r.Ellipsis); r.Width(ellipsis) <= cells {
		return ellipsis
	}
	return ""
}
