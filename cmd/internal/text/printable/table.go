package printable

import (
	"strings"

	"github.com/topicline/topicline/render"
)

// Table cleans the cells and lines up their columns. text/tabwriter would
// count runes, and not terminal cells.
func Table(rows [][]string, ruler render.Ruler) string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ruler.Width(render.Clean(cell)))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			cell = render.Clean(cell)
			line.WriteString(cell + strings.Repeat(" ", widths[i]+2-ruler.Width(cell)))
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return out.String()
}
