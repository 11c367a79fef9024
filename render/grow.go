package render

import (
	"slices"
	"strings"
)

// minMoreCells is the least of a segment's More that says anything.
const minMoreCells = 8

// addMore gives the spare cells to the segments that have more to say, from the left.
// A row of unknown width has none to spare, because what follows might be pushed out of sight.
func (f *fitting) addMore() {
	for i, s := range f.segments {
		more := cleanSpan(s.More)
		if more != "" && f.Columns > 0 && f.spare() >= min(minMoreCells, f.Width(more)) {
			f.lengthen(&f.segments[i], s.Cut+f.Cut(more, f.spare()), f.spare())
		}
	}
}

// grow shares the spare cells among the topics that were cut. Those that lack
// least come first, so that what they leave goes to the others.
func (f *fitting) grow() {
	var cut []*Segment
	for i, s := range f.segments {
		if s.Cut != "" && s.Whole != "" {
			f.segments[i].Whole = Clean(s.Whole)
			cut = append(cut, &f.segments[i])
		}
	}
	lacks := func(s *Segment) int { return f.Width(s.Whole) - f.Width(s.Cut) }
	slices.SortStableFunc(cut, func(a, b *Segment) int { return lacks(a) - lacks(b) })
	for i, s := range cut {
		if share := f.spare() / (len(cut) - i); share > 0 {
			f.lengthen(s, f.Cut(s.Whole, f.Width(s.Cut)+share), share)
		}
	}
}

// lengthen puts text in the place of a segment's Cut, unless that adds more cells than there is room for.
func (f *fitting) lengthen(s *Segment, text string, room int) {
	at := slices.IndexFunc(s.Spans, func(span Span) bool { return strings.Contains(span.Text, s.Cut) })
	if at < 0 {
		return
	}
	span := &s.Spans[at]
	longer := cleanSpan(strings.Replace(span.Text, s.Cut, text, 1))
	if added := f.Width(longer) - f.Width(span.Text); added <= room {
		span.Text = longer
		f.width += added
	}
}
