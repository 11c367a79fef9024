package roster

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/internal/proc"
)

// trustListing is how long a source's word on a member holds without the source being asked again.
const trustListing = 2 * time.Minute

// A Window is all that is known of one member.
type Window struct {
	Source string `json:"source"`
	// Profile is the folder of the source's settings. A source lists only the windows of one profile.
	Profile string `json:"profile,omitempty"`
	ID      string `json:"id"`
	PID     int    `json:"pid,omitempty"`
	// Start is as in proc.Process. It is empty if only a listing says that the member is alive.
	Start    string            `json:"start,omitempty"`
	Name     string            `json:"name,omitempty"`
	Folder   string            `json:"folder,omitempty"`
	Terminal map[string]string `json:"terminal,omitempty"`

	// Transcript is set for a host that tells of some ends of a turn only in that file.
	Transcript string  `json:"transcript,omitempty"`
	Listing    Listing `json:"listing,omitzero"`
	Turn       Turn    `json:"turn,omitzero"`
	// Subagents are by their ids. One that has stopped is kept for a while, because its start may yet arrive.
	Subagents map[string]Subagent `json:"subagents,omitempty"`
}

// A Listing is what the source said of a member when it was last asked.
type Listing struct {
	At time.Time `json:"at"`
	// State is empty if the source left the member out.
	State      string    `json:"state,omitempty"`
	WaitingFor string    `json:"waiting_for,omitempty"`
	Since      time.Time `json:"since,omitzero"`
}

// A Turn is what the hooks have told of a window's conversation.
type Turn struct {
	// At is the time of the latest hook that counted.
	At    time.Time `json:"at"`
	Phase Phase     `json:"phase,omitempty"`
	// Reason, Said and Since are how the last turn ended, until a person has seen to it.
	Reason Reason    `json:"reason,omitempty"`
	Said   string    `json:"said,omitempty"`
	Since  time.Time `json:"since,omitzero"`
	// Session and Prompt are the host's ids. Former has the latest of those that came before.
	Session string   `json:"session,omitempty"`
	Prompt  string   `json:"prompt,omitempty"`
	Former  []string `json:"former,omitempty"`
}

// A Phase is where a conversation stands. It is empty between turns.
type Phase string

// The phases.
const (
	Working Phase = "working"
	Dialog  Phase = "dialog"
	// Background is between turns, with tasks still running.
	Background Phase = "background"
	Closed     Phase = "closed"
)

// A Subagent is one that a window has started.
type Subagent struct {
	At      time.Time `json:"at"`
	Stopped bool      `json:"stopped,omitempty"`
	// Background is set once it has outlasted a turn, so that Esc does not end it.
	Background bool `json:"background,omitempty"`
}

func (w *Window) isListed(now time.Time) bool {
	return !w.Listing.At.IsZero() && now.Sub(w.Listing.At).Abs() < trustListing
}

// isGone reports whether the window can be forgotten.
func (w *Window) isGone(now time.Time) bool {
	if w.Start != "" {
		return !proc.IsRunning(w.PID, w.Start) || w.Turn.At.IsZero() && (w.Listing.State == "" || !w.isListed(now))
	}
	if w.Listing.At.IsZero() {
		return now.Sub(w.Turn.At).Abs() >= trustListing
	}
	return w.Listing.State == "" || !w.isListed(now)
}

// listingDecides reports whether the source's word is the latest on who is busy or in a dialog.
func (w *Window) listingDecides(now time.Time) bool {
	return w.isListed(now) && !w.Turn.At.After(w.Listing.At)
}

// member puts the source's listing and the hooks together. found is false for a window that is no member.
func (w *Window) member(now time.Time) (m Member, found bool) {
	isListed := w.isListed(now) && w.Listing.State != ""
	isLeftOut := !isListed && (w.isListed(now) || w.Start == "")
	hasClosed := w.Turn.Phase == Closed && (!isListed || !w.listingDecides(now))
	if isLeftOut || hasClosed {
		return m, false
	}
	m = Member{Name: w.Name, Source: w.Source, Folder: w.Folder, PID: w.PID, ID: w.ID, Terminal: w.Terminal, State: Idle, Since: w.Turn.At}
	if m.Name == "" {
		m.Name = filepath.Base(cmp.Or(w.Folder, w.Source)) + "-" + w.ID[max(len(w.ID)-2, 0):]
	}
	switch {
	case w.listingDecides(now):
		m.State, m.WaitingFor, m.Since = w.Listing.State, w.Listing.WaitingFor, w.Listing.Since
	case w.Turn.Phase == Dialog:
		m.State = Waiting
	case w.Turn.Phase == Background || w.Turn.Phase == Working && w.Turn.Reason == "":
		m.State = Busy
	}
	wasInterrupted := w.Turn.Phase == Working && !m.Works() && !m.Waits()
	for _, s := range w.Subagents {
		if !s.Stopped && (s.Background || !wasInterrupted) {
			m.Subagents++
		}
	}
	switch {
	case m.Waits() && w.Profile != "":
		m.Reason = Permission
	case w.Turn.Reason == "" || m.Works() && w.Turn.Phase != Background:
	case w.Turn.Reason == Finished:
		m.Reason, m.Said, m.Since = Finished, w.Turn.Said, w.Turn.Since
	default:
		m.State, m.Reason, m.Said, m.Since = Waiting, w.Turn.Reason, w.Turn.Said, w.Turn.Since
	}
	m.Since = m.Since.UTC()
	return m, true
}
