package jump

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/typo"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/render"
)

// Next returns the window to go to, leaving out the one at the index here. The windows are in their order.
// Those that no jump has chosen yet come first, and then the one that was chosen longest ago, so that jumps go round them all.
func Next(windows []roster.Window, here int) (next roster.Window, found bool) {
	for i, w := range windows {
		if i != here && w.NeedsPerson() && (!found || comesBefore(w, next)) {
			next, found = w, true
		}
	}
	return next, found
}

func comesBefore(a, b roster.Window) bool {
	if a.Visited != b.Visited {
		return a.Visited < b.Visited
	}
	// Among those that no jump has chosen, one that can be gone to comes first.
	return a.Seen == b.Seen && a.PID != 0 && b.PID == 0
}

// Named returns the one window that has a text as its name, label, title or process id, or else as a part of the first three.
func Named(windows []roster.Window, text string) (roster.Window, error) {
	wanted := strings.ToLower(strings.TrimSpace(text))
	if wanted == "" {
		return roster.Window{}, errors.New("the name is empty; topicline fleet lists the windows")
	}
	names := func(w roster.Window) []string {
		return []string{strings.ToLower(w.Label), strings.ToLower(w.Name), strings.ToLower(w.Title)}
	}
	for _, fits := range []func(roster.Window) bool{
		func(w roster.Window) bool { return names(w)[0] == wanted || w.Handle() == wanted },
		func(w roster.Window) bool {
			return slices.Contains(names(w), wanted) || w.PID != 0 && strconv.Itoa(w.PID) == wanted
		},
		func(w roster.Window) bool {
			return slices.ContainsFunc(names(w), func(name string) bool { return hasPart(name, wanted) })
		},
	} {
		switch fitting := slices.DeleteFunc(slices.Clone(windows), func(w roster.Window) bool { return !fits(w) }); len(fitting) {
		case 0:
		case 1:
			return fitting[0], nil
		default:
			return roster.Window{}, fmt.Errorf("%.40q fits %d windows; say which:\n%s", text, len(fitting), candidates(fitting))
		}
	}
	if len(windows) == 0 {
		return roster.Window{}, fmt.Errorf("there is no window %.40q, and no other either", text)
	}
	var labels []string
	for _, w := range windows {
		labels = append(labels, w.Shown())
	}
	return roster.Window{}, fmt.Errorf("there is no window %.40q; %s", text, typo.Nearest(text, labels))
}

// hasPart also takes a name as the line has cut it, with an ellipsis for what is left out.
func hasPart(name, part string) bool {
	for piece := range strings.SplitSeq(part, "…") {
		_, rest, found := strings.Cut(name, piece)
		if !found {
			return false
		}
		name = rest
	}
	return true
}

func candidates(windows []roster.Window) string {
	var rows [][]string
	for _, w := range windows {
		rows = append(rows, []string{"", w.Shown(), cmp.Or(w.Title, w.Name), w.Folder})
	}
	return strings.TrimRight(printable.Table(rows, render.Ruler{}), "\n")
}
