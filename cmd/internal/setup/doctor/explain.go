package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// maxExplained keeps a full registry from burying the faults.
const maxExplained = 30

// explain says which topics are not shown whole, and where the time went.
func (d *doctor) explain(l drawn) {
	fmt.Fprint(d.out, "\n", printable.Lines("line: ", l.fitted.Plain()))
	view := store.NewView(d.paths)
	visible := view.Filter(slices.DeleteFunc(slices.Clone(l.stored), func(t core.Topic) bool { return !l.isLive(t) }))
	isDefault := len(l.fitted.Topics) > 0
	var reasons []string
	for _, t := range l.stored {
		value, reason := render.Clean(t.Value), ""
		switch width := l.Frame.Width(value); {
		case !l.isLive(t):
			reason = "hidden: it expired, " + render.Age(l.Frame.Now.Sub(t.LastSeen())) + " after its last update"
		case !view.Reaches(t):
			reason = "hidden: it belongs to the project " + t.Project
		case !slices.Contains(visible, t):
			reason = "hidden: this project has its own topic of that name"
		case value == "":
			reason = "hidden: it has no value"
		case t.Name == fleet.Topic && t.Channel == "" && slices.Contains(slices.Concat(l.Config.Line...), "agents"):
			continue // That segment takes its place.
		case isDefault && !slices.Contains(l.fitted.Topics, render.Clean(t.Name)):
			reason = fmt.Sprintf("hidden: no room in %d cells; pin it, or raise max_rows", l.Frame.Columns)
		case strings.Contains(l.fitted.Plain(), value):
			continue
		case width > t.Size:
			reason = fmt.Sprintf("cut: it is %d cells wide and its size is %d; publish it with a larger size", width, t.Size)
		case isDefault:
			reason = fmt.Sprintf("cut: the line has only %d cells", l.Frame.Columns)
		default:
			continue
		}
		reasons = append(reasons, render.Clean(t.Name)+" is "+reason)
	}
	if len(reasons) > maxExplained {
		reasons = append(reasons[:maxExplained], fmt.Sprintf("%d more are hidden or cut; see `topicline list --all`", len(reasons)-maxExplained))
	}
	fmt.Fprint(d.out, printable.Lines("", strings.Join(reasons, "\n")))
	if !isDefault && l.fitted.Dropped > 0 {
		fmt.Fprintf(d.out, "%d of the formatter's segments are hidden: no room in %d cells\n", l.fitted.Dropped, l.Frame.Columns)
	}
	fmt.Fprintln(d.out, "time:", strings.Join(l.timings, ", "))
}
