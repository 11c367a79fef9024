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
	Members []Member  `json:"members"`
	Errors  []string  `json:"errors"`
	Unknown []string  `json:"unknown"`
	// Unfinished has the windows that have ended in the middle of a turn.
	Unfinished []Member `json:"unfinished,omitempty"`
}

// A Member is a window, with what another machine needs to act on it.
type Member struct {
	roster.Member
	// Handle names the window in a command, and Need changes with what it needs.
	Handle   string `json:"handle"`
	Need     string `json:"need"`
	InDialog bool   `json:"in_dialog"`
	Whole    string `json:"whole,omitempty"`
}

// MembersOf prepares this machine's windows for a Report.
func MembersOf(windows []roster.Member) []Member {
	members := []Member{}
	for _, m := range windows {
		member := Member{Member: m, Handle: m.Handle(), InDialog: m.InDialog, Whole: m.Whole}
		if m.NeedsPerson() {
			member.Need = m.NeedID()
		}
		members = append(members, member)
	}
	return members
}

// A List is a remote's report as the roster takes it. Nothing in it is trusted, so every text is clean and short.
type List struct {
	Entries []roster.Entry
	// Notes are the remote's own errors, and what it cannot know.
	Notes      []string
	Unfinished []roster.Member
}

// parse reads a line that has come at a time. ok is false if it is no report.
func parse(name string, line []byte, now time.Time) (list List, ok bool) {
	var r Report
	if json.Unmarshal(line, &r) != nil || r.Now.IsZero() || r.Members == nil {
		return list, false
	}
	notes := slices.Concat(r.Errors, r.Unknown)
	for _, note := range notes[:min(len(notes), maxNotes)] {
		list.Notes = append(list.Notes, "on "+name+", "+printable.Short(note, 300))
	}
	entry := func(m Member) roster.Entry { return m.entry(name, now.Add(-max(r.Now.Sub(m.Since), 0))) }
	for _, m := range r.Unfinished[max(len(r.Unfinished)-maxUnfinished, 0):] {
		e := entry(m)
		list.Unfinished = append(list.Unfinished, roster.Member{
			Name: e.Name, Label: e.Label, Folder: e.Folder, Said: e.Listing.Said, Doing: e.Listing.Doing, Since: e.Listing.Touched.UTC(),
		})
	}
	for _, m := range r.Members[:min(len(r.Members), maxWindows)] {
		// The handle goes into a command, which a shell may read.
		if !roster.IsHandle(m.Handle) {
			return List{}, false
		}
		list.Entries = append(list.Entries, entry(m))
	}
	return list, true
}

func (m Member) entry(remote string, since time.Time) roster.Entry {
	short := roster.ShortTitle
	listing := roster.Listing{
		State: cmp.Or(short(m.State), roster.Idle), WaitingFor: short(m.WaitingFor), Said: words.Short(m.Said), Doing: words.Short(m.Doing),
		Need: short(m.Need), Seen: m.Seen, InDialog: m.InDialog, Touched: since, Whole: words.Long(m.Whole),
	}
	if m.Reason.IsKnown() {
		listing.Reason = m.Reason
	}
	return roster.Entry{
		ID: remote + ":" + m.Handle, Name: remote + ":" + short(m.Name), Label: remote + ":" + short(m.Shown()), Title: short(m.Title),
		Origin: short(m.Source), Folder: printable.Short(m.Folder, 300), Listing: listing,
	}
}
