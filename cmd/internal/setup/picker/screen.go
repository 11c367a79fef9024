package picker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/render"
)

const (
	narrowColumns = 40
	// minListRows is how much of the list shows even if that leaves no room for the line.
	minListRows = 3
)

// A Drawer returns the line for some choices, at a width.
type Drawer func(c Choices, columns int) string

// screen returns the rows to show in a terminal of a size. The list and the keys come first, and the line gets the rest.
func (p *picker) screen(draw Drawer, columns, height int) []string {
	rows := p.previews(draw, columns, max(height-minListRows-1, 0))
	if p.asking {
		return append(rows, "Nerd icons need a patched font. Do you see a branch, a folder and an arrow here?",
			"    \ue0a0  \uf07b  \ue0b0", dim("y yes · n no, only boxes or blanks"))
	}
	rows = append(rows, p.list(columns, max(height-len(rows)-1, 1))...)
	help := "←→ change"
	if p.cursor >= firstSegment {
		help = "←→ move · Space show or hide"
	}
	return append(rows, dim("↑↓ choose · "+help+" · Enter save · Esc cancel"))
}

// previews returns the line at this width and at a narrow one, or as much of that as there are rows for.
func (p *picker) previews(draw Drawer, columns, room int) []string {
	narrow := min(narrowColumns, columns)
	line := strings.Split(draw(p.Choices, columns), "\n")
	headed := slices.Concat([]string{dim("Your line, with sample data for the host")}, line)
	narrowLine := strings.Split(draw(p.Choices, narrow), "\n")
	both := slices.Concat(headed, []string{dim(fmt.Sprintf("In %d columns", narrow))}, narrowLine, []string{""})
	for _, rows := range [][]string{both, headed} {
		if len(rows) <= room {
			return rows
		}
	}
	return line[:min(len(line), room)]
}

// list scrolls to keep the cursor in sight.
func (p *picker) list(columns, room int) (rows []string) {
	items := p.items()
	first := max(min(p.cursor-room/2, len(items)-room), 0)
	for i, item := range items[first:min(first+room, len(items))] {
		item = render.Ruler{Ellipsis: "…"}.Cut(item, columns-2)
		if first+i == p.cursor {
			rows = append(rows, "\x1b[1m> "+item+"\x1b[0m")
		} else {
			rows = append(rows, "  "+item)
		}
	}
	return rows
}

func (p *picker) items() []string {
	items := []string{"theme  ‹ " + render.Clean(cmp.Or(p.Theme, "none")) + " ›", "style  ‹ " + p.Style + " ›", "icons  ‹ " + p.Icons + " ›"}
	for _, s := range p.slots() {
		box, row := "[ ]", ""
		if s.row >= 0 {
			box = "[x]"
			row = fmt.Sprint("row ", s.row+1)
		}
		kind, _ := look.Find(s.name)
		items = append(items, fmt.Sprintf("%s %-12s %-5s  %s", box, render.Clean(s.name), row, look.Kinds[kind].Shows))
	}
	return items
}

func dim(text string) string { return "\x1b[2m" + text + "\x1b[0m" }
