package roster

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/render"
)

// A Glance is the little of the roster that the status line needs. It has a file of its own,
// with a line of fields for each member, because decoding the roster would take as long as the rest of a drawing.
type Glance struct {
	Members []Member
	// Watched is set if a source has been asked lately, and Trouble if that failed.
	Watched bool
	Trouble string
}

func glanceFile(p paths.Paths) string { return filepath.Join(p.Windows(), "glance") }

func (r *Roster) glance(now time.Time) []byte {
	troubles := strings.Join(slices.Sorted(maps.Values(r.Troubles)), "; ")
	out := fmt.Appendf(nil, "%d\t%s\n", r.Asked.Unix(), render.Clean(troubles))
	for _, w := range r.Windows {
		m, found := w.member(now)
		if !found {
			continue
		}
		// What only a listing says is not shown for longer than the listing holds.
		var until int64
		if w.Start == "" || w.listingDecides(now) && (m.Reason == "" || m.Reason == Permission) {
			until = w.Listing.At.Add(trustListing).Unix()
		}
		out = fmt.Appendf(out, "%d\t%s\t%s\t%s\t%d\t%d\t%d\t%s\n",
			m.PID, w.Start, render.Clean(m.State), m.Reason, m.Since.UnixNano(), until, m.Subagents, printable.Short(m.Name, 80))
	}
	return out
}

// ReadGlance returns the members whose processes are still there. They have no words, folders or sources.
func ReadGlance(p paths.Paths, now time.Time) (g Glance) {
	data, _ := files.ReadStored(glanceFile(p), files.MiB)
	head, rows, _ := strings.Cut(string(data), "\n")
	number := func(text string) int64 {
		n, _ := strconv.ParseInt(text, 10, 64)
		return n
	}
	if asked, trouble, _ := strings.Cut(head, "\t"); now.Sub(time.Unix(number(asked), 0)).Abs() < trustListing {
		g.Watched, g.Trouble = true, trouble
	}
	g.Members = make([]Member, 0, strings.Count(rows, "\n"))
	for row := range strings.Lines(rows) {
		next := func() (field string) {
			field, row, _ = strings.Cut(row, "\t")
			return field
		}
		pid, start, state, reason, since, until := int(number(next())), next(), next(), Reason(next()), number(next()), number(next())
		m := Member{PID: pid, State: state, Reason: reason, Since: time.Unix(0, since), Subagents: int(number(next()))}
		m.Name = strings.TrimSpace(next())
		if until != 0 && now.Unix() >= until {
			m.State, m.Reason = Idle, ""
		}
		// Asking for a start time costs ten times as much, so that is for those who are named.
		if start == "" || m.NeedsPerson() && proc.IsRunning(pid, start) || !m.NeedsPerson() && proc.Exists(pid) {
			g.Members = append(g.Members, m)
		}
	}
	return g
}
