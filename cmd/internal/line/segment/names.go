package segment

import (
	"slices"
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/topicline/topicline/render"
)

// cutName shortens a name so that it can still be told from the others: payments-service-refund becomes payme…refund.
// It keeps each character at which the name parts from another, then the words around those, and then as much of the start as fits.
func cutName(ruler render.Ruler, name string, others []string, cells int) string {
	if ruler.Width(name) <= cells {
		return name
	}
	e := newExcerpt(ruler, name, cells)
	forks := []int{0}
	for _, other := range others {
		if other != name {
			forks = append(forks, e.fork(other))
		}
	}
	slices.Sort(forks)
	forks = slices.Compact(forks)
	for _, at := range slices.Backward(forks) {
		e.keep(at)
	}
	for _, at := range slices.Backward(forks) {
		e.keepWord(at, 1)
		e.keepWord(at, -1)
	}
	for i := range e.characters {
		if !e.keep(i) {
			break
		}
	}
	return e.String()
}

// An excerpt is some of a name's characters, with an ellipsis for each gap.
type excerpt struct {
	characters           []character
	ellipsis             string
	ellipsisCells, cells int
}

type character struct {
	text   string
	cells  int
	isKept bool
}

func newExcerpt(ruler render.Ruler, name string, cells int) excerpt {
	e := excerpt{ellipsis: render.Clean(ruler.Ellipsis), cells: cells}
	e.ellipsisCells = ruler.Width(e.ellipsis)
	for g := graphemes.FromString(name); g.Next(); {
		e.characters = append(e.characters, character{text: g.Value(), cells: ruler.Width(g.Value())})
	}
	return e
}

// fork is the first character at which the name differs from another, or else its last.
func (e excerpt) fork(other string) int {
	for i, c := range e.characters {
		rest, isAlike := strings.CutPrefix(other, c.text)
		if !isAlike {
			return i
		}
		other = rest
	}
	return len(e.characters) - 1
}

func (e excerpt) startsGap(i int) bool {
	return !e.characters[i].isKept && (i == 0 || e.characters[i-1].isKept)
}

// keep adds a character, and reports whether there was room for it.
func (e excerpt) keep(at int) bool {
	e.characters[at].isKept = true
	width := 0
	for i, c := range e.characters {
		if c.isKept {
			width += c.cells
		} else if e.startsGap(i) {
			width += e.ellipsisCells
		}
	}
	e.characters[at].isKept = width <= e.cells
	return e.characters[at].isKept
}

// keepWord adds the characters after one, or before it, up to the end of their word.
func (e excerpt) keepWord(at, step int) {
	for i := at + step; i >= 0 && i < len(e.characters); i += step {
		if strings.ContainsAny(e.characters[i].text, "-_/. ") || !e.keep(i) {
			return
		}
	}
}

func (e excerpt) String() string {
	var out strings.Builder
	for i, c := range e.characters {
		if c.isKept {
			out.WriteString(c.text)
		} else if e.startsGap(i) {
			out.WriteString(e.ellipsis)
		}
	}
	return out.String()
}
