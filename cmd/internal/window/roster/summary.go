package roster

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/render"
)

const maxNameCells = 80

// A Summary is what the status line needs of the roster. It has a file of its own,
// with a line of fields for each window, because decoding the roster would take as long as the rest of a drawing.
type Summary struct {
	// Windows have no folders, sources or terminals.
	Windows []Window
	// Trouble says why a source could not be asked lately.
	Trouble string
	remotes string
}

// StateOf says in a word or two why not all is known of a remote's windows. It is empty if all is.
func (s Summary) StateOf(remote string) string {
	for field := range strings.SplitSeq(s.remotes, ",") {
		if name, state, _ := strings.Cut(field, "="); name == remote {
			return state
		}
	}
	return "connecting"
}

// ShortTitle is a title as the roster keeps it.
func ShortTitle(title string) string { return printable.Short(title, maxNameCells) }

func (r *Roster) summary(now Moment) []byte {
	var remotes []string
	troubles := r.Losses()
	for _, a := range r.Recent(now) {
		switch {
		case a.Source == Remote:
			remotes = append(remotes, a.Profile+"="+a.Gap())
		case a.Trouble != "":
			troubles = append(troubles, a.Trouble)
		}
	}
	out := fmt.Appendf(nil, "%d\t%s\t%s\n", now.Awake+trustListing, strings.Join(remotes, ","), render.Clean(strings.Join(troubles, "; ")))
	records, windows := r.open(now)
	for i, w := range windows {
		rec := records[i]
		// What only a listing says is not shown for longer than the listing holds.
		var until time.Duration
		if f := rec.Facts(); rec.isAliveByListing(f) {
			until = f.Listing.At.Awake + trustListing
		}
		out = fmt.Appendf(out, "%d\t%s\t%d\t%s\t%s\t%d\t%d\t%t\t%d\t%s\t%s\t%s\t%s\t%s\n",
			w.Number(), rec.Start, until, render.Clean(w.State), w.Reason, w.Since.UnixNano(), w.Need, w.Seen && !w.InDialog, w.Subagents,
			ShortTitle(w.Name), ShortTitle(w.Label), render.Clean(w.Title), render.Clean(w.Said), render.Clean(w.Doing))
	}
	return out
}

// ReadSummary returns the windows whose processes are still there.
func ReadSummary(p paths.Paths, now Moment) Summary {
	data, err := files.ReadStored(p.RosterSummary(), files.MiB)
	if err != nil && p.HasWindows() {
		data = Read(p, now).summary(now)
	}
	return parseSummary(data, now)
}

func parseSummary(data []byte, now Moment) (s Summary) {
	number := func(text string) int64 {
		n, _ := strconv.ParseInt(text, 10, 64)
		return n
	}
	// A time from before the machine started can lie far ahead.
	holds := func(until time.Duration) bool {
		return until > now.Awake && until <= now.Awake+trustListing+time.Second
	}
	head, rows, _ := strings.Cut(string(data), "\n")
	if fields := strings.SplitN(head, "\t", 3); len(fields) == 3 && holds(time.Duration(number(fields[0]))) {
		s.remotes = fields[1]
		s.Trouble = fields[2]
	}
	s.Windows = make([]Window, 0, strings.Count(rows, "\n"))
	for row := range strings.SplitSeq(rows, "\n") {
		if row == "" {
			continue
		}
		next := func() (field string) {
			field, row, _ = strings.Cut(row, "\t")
			return field
		}
		window := int(number(next()))
		pid := paths.ProcessOf(window)
		start := next()
		until := time.Duration(number(next()))
		w := Window{
			PID: pid, State: next(), Reason: Reason(next()), Since: time.Unix(0, number(next())), Need: time.Duration(number(next())),
			Seen: next() == "true", Subagents: int(number(next())), Name: next(), Label: next(), Title: next(), Said: next(), Doing: next(),
		}
		if window != pid {
			w.SessionNumber = window
		}
		// Asking for a start time costs ten times as much as asking whether a process exists, so that is for those who are named.
		isThere := start == "" || proc.Exists(pid) && (!w.NeedsPerson() || proc.IsRunning(pid, start))
		if isThere && (until == 0 || holds(until)) {
			s.Windows = append(s.Windows, w)
		}
	}
	return s
}
