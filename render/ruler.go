package render

import "github.com/clipperhouse/displaywidth"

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
	return displaywidth.Options{EastAsianWidth: r.AmbiguousWide}.String(s)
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
	for g := (displaywidth.Options{EastAsianWidth: r.AmbiguousWide}).StringGraphemes(s); g.Next(); {
		if cells -= g.Width(); cells < 0 {
			break
		}
		end += len(g.Value())
	}
	return s[:end] + ellipsis
}

func (r Ruler) ellipsisWithin(cells int) string {
	if ellipsis := cleanSpan(r.Ellipsis); r.Width(ellipsis) <= cells {
		return ellipsis
	}
	return ""
}
