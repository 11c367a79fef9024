package picker

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/topicline/topicline/render"
)

const narrowColumns = 40

// A Drawer returns the line for some choices, at a width.
type Drawer func(c Choices, columns int) string

// screen returns the rows to show in a terminal of a size. The list scrolls to keep the cursor in sight.
func (p *picker) screen(draw Drawer, columns, height int) []string {
	rows := []string{dim("Your line, with sample data for the host")}
	rows = append(rows, strings.Split(draw(p.Choices, columns), "\n")...)
	narrow := min(narrowColumns, columns)
	rows = append(rows, dim(fmt.Sprintf("In %d columns", narrow)))
	rows = append(append(rows, strings.Split(draw(p.Choices, narrow), "\n")...), "")
	if p.asking {
		return append(rows, "Nerd icons need a patched font. Do you see a branch, a folder and an arrow here?", "",
			"    \ue0a0  \uf07b  \ue0b0", "", dim("y yes · n no, only boxes or blanks"))
	}
	items := []string{
		fmt.Sprintf(
			"theme  ‹ %s ›",
			render.Clean(cmp.Or(p.Theme, "none")),
		),
		fmt.Sprintf("style  ‹ %s ›", p.Style),
		fmt.Sprintf("icons  ‹ %s ›", p.Icons),
	}
	for _, s := range p.slots() {
		if s.row < 0 {
			items = append(items, "[ ] "+s.name)
		} else {
			items = append(items, fmt.Sprintf("[x] %-12s row %d", render.Clean(s.name), s.row+1))
		}
	}
	room := max(height-len(rows)-2, 1)
	first := max(min(p.cursor-room/2, len(items)-room), 0)
	for i, item := range items[first:min(first+room, len(items))] {
		if first+i == p.cursor {
			rows = append(rows, "\x1b[1m> "+item+"\x1b[0m")
		} else {
			rows = append(rows, "  "+item)
		}
	}
	help := "←→ change"
	if p.cursor >= firstSegment {
		help = "←→ move · Space show or hide"
	}
	return append(rows, "", dim("↑↓ choose · "+help+" · Enter save · Esc cancel"))
}

func dim(text string) string { return "\x1b[2m" + text + "\x1b[0m" }
