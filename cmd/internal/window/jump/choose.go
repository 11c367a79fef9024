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

// Next returns the window to go to, leaving out the one at the index here. The members are in their order.
// Those that no jump has chosen yet come first, and then the one that was chosen longest ago, so that jumps go round them all.
func Next(members []roster.Member, here int) (next roster.Member, found bool) {
	for i, m := range members {
		if i != here && m.NeedsPerson() && (!found || comesBefore(m, next)) {
			next, found = m, true
		}
	}
	return next, found
}

func comesBefore(a, b roster.Member) bool {
	if a.Visited != b.Visited {
		return a.Visited < b.Visited
	}
	// Among those that no jump has chosen, one that can be gone to comes first.
	return a.Seen == b.Seen && a.PID != 0 && b.PID == 0
}

// Named returns the one window that has a text as its name, label, title or process id, or else as a part of the first three.
func Named(members []roster.Member, text string) (roster.Member, error) {
	wanted := strings.ToLower(strings.TrimSpace(text))
	if wanted == "" {
		return roster.Member{}, errors.New("the name is empty; topicline fleet lists the windows")
	}
	names := func(m roster.Member) []string {
		return []string{strings.ToLower(m.Label), strings.ToLower(m.Name), strings.ToLower(m.Title)}
	}
	for _, fits := range []func(roster.Member) bool{
		func(m roster.Member) bool { return names(m)[0] == wanted || m.Handle() == wanted },
		func(m roster.Member) bool {
			return slices.Contains(names(m), wanted) || m.PID != 0 && strconv.Itoa(m.PID) == wanted
		},
		func(m roster.Member) bool {
			return slices.ContainsFunc(names(m), func(name string) bool { return hasPart(name, wanted) })
		},
	} {
		switch fitting := slices.DeleteFunc(slices.Clone(members), func(m roster.Member) bool { return !fits(m) }); len(fitting) {
		case 0:
		case 1:
			return fitting[0], nil
		default:
			return roster.Member{}, fmt.Errorf("%.40q fits %d windows; say which:\n%s", text, len(fitting), candidates(fitting))
		}
	}
	if len(members) == 0 {
		return roster.Member{}, fmt.Errorf("there is no window %.40q, and no other either", text)
	}
	var labels []string
	for _, m := range members {
		labels = append(labels, m.Shown())
	}
	return roster.Member{}, fmt.Errorf("there is no window %.40q; %s", text, typo.Nearest(text, labels))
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

func candidates(members []roster.Member) string {
	var rows [][]string
	for _, m := range members {
		rows = append(rows, []string{"", m.Shown(), cmp.Or(m.Title, m.Name), m.Folder})
	}
	return strings.TrimRight(printable.Table(rows, render.Ruler{}), "\n")
}
