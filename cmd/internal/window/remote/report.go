// Package remote follows the windows of another machine, through a command that runs topicline there.
package remote

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/words"
)

const (
	maxWindows    = 200
	maxNotes      = 5
	maxUnfinished = 20
)

// A Report is one line of `topicline fleet --json --follow`.
type Report struct {
	// Now is the sender's time, against which its other times are read.
	Now     time.Time `json:"now"`
	Summary string    `json:"summary"`
	Windows []Window  `json:"members"`
	Errors  []string  `json:"errors"`
	Unknown []string  `json:"unknown"`
	// Unfinished has the windows that have ended in the middle of a turn.
	Unfinished []Window `json:"unfinished,omitempty"`
}

// A Window is one of a report, with what another machine needs to act on it.
type Window struct {
	roster.Window
	// Handle names the window in a command, and Need changes with what it needs.
	Handle   string `json:"handle"`
	Need     string `json:"need"`
	InDialog bool   `json:"in_dialog"`
	Whole    string `json:"whole,omitempty"`
}

// WindowsOf prepares this machine's windows for a Report.
func WindowsOf(windows []roster.Window) []Window {
	reported := []Window{}
	for _, w := range windows {
		window := Window{Window: w, Handle: w.Handle(), InDialog: w.InDialog, Whole: w.Whole}
		if w.NeedsPerson() {
			window.Need = w.NeedID()
		}
		reported = append(reported, window)
	}
	return reported
}

// A List is a remote's report as the roster takes it. Nothing in it is trusted, so every text is clean and short.
type List struct {
	Entries []roster.Entry
	// Notes are the remote's own errors, and what it cannot know.
	Notes      []string
	Unfinished []roster.Window
}

// parse reads a line that has come at a time. ok is false if it is no report.
func parse(name string, line []byte, now time.Time) (list List, ok bool) {
	var r Report
	if json.Unmarshal(line, &r) != nil || r.Now.IsZero() || r.Windows == nil {
		return list, false
	}
	notes := slices.Concat(r.Errors, r.Unknown)
	for _, note := range notes[:min(len(notes), maxNotes)] {
		list.Notes = append(list.Notes, "on "+name+", "+printable.Short(note, 300))
	}
	entry := func(w Window) roster.Entry { return w.entry(name, now.Add(-max(r.Now.Sub(w.Since), 0))) }
	for _, w := range r.Unfinished[max(len(r.Unfinished)-maxUnfinished, 0):] {
		e := entry(w)
		list.Unfinished = append(list.Unfinished, roster.Window{
			Name: e.Name, Label: e.Label, Folder: e.Folder, Said: e.Listing.Said, Doing: e.Listing.Doing, Since: e.Listing.Touched.UTC(),
		})
	}
	for _, w := range r.Windows[:min(len(r.Windows), maxWindows)] {
		// The handle goes into a command, which a shell may read.
		if !roster.IsHandle(w.Handle) {
			return List{}, false
		}
		list.Entries = append(list.Entries, entry(w))
	}
	return list, true
}

func (w Window) entry(remote string, since time.Time) roster.Entry {
	short := roster.ShortTitle
	listing := roster.Listing{
		State: cmp.Or(short(w.State), roster.Idle), WaitingFor: short(w.WaitingFor), Said: words.Short(w.Said), Doing: words.Short(w.Doing),
		Need: short(w.Need), Seen: w.Seen, InDialog: w.InDialog, Touched: since, Whole: words.Long(w.Whole),
	}
	if w.Reason.IsKnown() {
		listing.Reason = w.Reason
	}
	return roster.Entry{
		ID: remote + ":" + w.Handle, Name: remote + ":" + short(w.Name), Label: remote + ":" + short(w.Shown()), Title: short(w.Title),
		Origin: short(w.Source), Folder: printable.Short(w.Folder, 300), Listing: listing,
	}
}
