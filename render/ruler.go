package render

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	// Held at v0.0.25 in go.mod: later versions fill a 2 MB table at start-up.
	"github.com/mattn/go-runewidth"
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
	if isSimple(s) {
		for _, c := range s {
			width += r.runeWidth(c)
		}
		return width
	}
	for _, cells := range r.clusters(s) {
		width += cells
	}
	return width
}

// clusters yields each grapheme cluster of s with its width.
func (r Ruler) clusters(s string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for g := graphemes.FromString(s); g.Next(); {
			if !yield(g.Value(), r.clusterWidth(g.Value())) {
				return
			}
		}
	}
}

// clusterWidth adds up a cluster's characters, to two cells at most. That also
// makes an emoji of a narrow symbol with a skin tone or a joiner. The rule is
// ours because go-runewidth's own differs between its versions.
func (r Ruler) clusterWidth(cluster string) int {
	base, n := utf8.DecodeRuneInString(cluster)
	cells := r.runeWidth(base)
	if cells == 1 && strings.HasPrefix(cluster[n:], "\uFE0F") && !unicode.IsSpace(base) && (base == 'ℹ' || !unicode.IsLetter(base)) {
		return 2
	}
	if cells == 0 && !joinsWhatFollows(cluster[:n]) {
		return 0 // Marks without a base would join the text before them.
	}
	for _, c := range cluster[n:] {
		cells += r.runeWidth(c)
	}
	return min(cells, 2)
}

func (r Ruler) runeWidth(c rune) int {
	switch {
	case c >= ' ' && c <= '~':
		return 1
	case c >= '🇦' && c <= '🇿': // half a flag
		return 2
	case unicode.Is(unicode.Cf, c):
		return 0
	}
	// The library's default Condition follows the locale.
	cells := (&runewidth.Condition{EastAsianWidth: r.AmbiguousWide, StrictEmojiNeutral: true}).RuneWidth(c)
	if cells == 0 && unicode.Is(unicode.Mc, c) {
		return 1
	}
	return cells
}

// joinsWhatFollows reports whether a cluster would take in a letter after it, as U+0600 does.
func joinsWhatFollows(cluster string) bool {
	return graphemes.FromString(cluster+"a").First() != cluster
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
		cells -= width
		if cells < 0 {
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
