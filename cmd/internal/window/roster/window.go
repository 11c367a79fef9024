package roster

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
)

const (
	// trustListing is how long a source's word holds for a window of which nothing else tells.
	trustListing = 2 * time.Minute
	// lateArrival is how long after its start a hook may take to store its event.
	lateArrival = 10 * time.Second
	maxRecent   = 32
)

// A Window is all that is known of one window.
type Window struct {
	Source string `json:"source"`
	// Profile is the folder of the source's settings. A source lists only the windows of one profile.
	Profile string `json:"profile,omitempty"`
	ID      string `json:"id"`
	// PID and Start name the process with which it ends. Start is as in proc.Process, and empty if that process is not known.
	PID   int    `json:"pid,omitempty"`
	Start string `json:"start,omitempty"`
	// IsSession is set if it is one of several sessions that its process can have. Its ID is then the session's.
	IsSession bool `json:"is_session,omitempty"`
	// Gone is when it was found to have ended.
	Gone time.Time `json:"gone,omitzero"`

	// Name is the source's. IsNamed is set if a person has chosen it.
	Name    string `json:"name,omitempty"`
	IsNamed bool   `json:"named,omitempty"`
	Title   string `json:"title,omitempty"`
	Folder  string `json:"folder,omitempty"`
	// Origin and Label are the source and the label that a window of a remote has there.
	Origin string `json:"origin,omitempty"`
	Label  string `json:"label,omitempty"`
	// Project is as in Member.
	Project string `json:"project,omitempty"`
	// Worktree is the root of the checkout in which it works, and Tab the name of its tmux window.
	Worktree   string            `json:"worktree,omitempty"`
	Branch     string            `json:"branch,omitempty"`
	Tab        string            `json:"tab,omitempty"`
	Terminal   map[string]string `json:"terminal,omitempty"`
	Attach     []string          `json:"attach,omitempty"`
	Transcript string            `json:"transcript,omitempty"`

	// Hooks run side by side, so their events arrive in any order. Recent keeps them in the order of their starts
	// until no earlier one can come, and they then become part of Settled.
	Settled Facts   `json:"settled,omitzero"`
	Recent  []Event `json:"recent,omitempty"`

	// Each of these is the Need of the member that the person saw, dismissed or jumped to. The first two also cover any earlier wait.
	Seen      time.Duration `json:"seen,omitempty"`
	Dismissed time.Duration `json:"dismissed,omitempty"`
	Visited   time.Duration `json:"visited,omitempty"`
	VisitedAt time.Duration `json:"visited_at,omitempty"`
}

// Number is what its topics have as their window.
func (w *Window) Number() int {
	if w.IsSession {
		return paths.SessionWindow(w.PID, w.ID)
	}
	return w.PID
}

// Add takes in an event, unless it is too late to be put in its place.
func (w *Window) Add(e Event) {
	if w.Settled.Heard.After(e.At) {
		return
	}
	i := len(w.Recent)
	for i > 0 && w.Recent[i-1].At.After(e.At) {
		i--
	}
	w.Recent = slices.Insert(w.Recent, i, e)
}

func (w *Window) settle(now Moment) {
	for len(w.Recent) > 0 && (len(w.Recent) > maxRecent || now.Sub(w.Recent[0].At) > lateArrival) {
		w.Settled.note(w.Recent[0])
		w.Recent = w.Recent[1:]
	}
}

// Facts returns what all of the window's events add up to.
func (w *Window) Facts() Facts {
	f := w.Settled.clone()
	for _, e := range w.Recent {
		f.note(e)
	}
	return f
}

// isAliveByListing reports whether only a source's list says that the window is there.
func (w *Window) isAliveByListing(f Facts) bool { return w.Start == "" || f.Heard.IsZero() }

// isOpen reports whether the window is a member.
func (w *Window) isOpen(f Facts, now Moment) bool {
	isListed := !f.Listing.At.IsZero() && now.Sub(f.Listing.At) < trustListing
	return w.Gone.IsZero() && !f.Closed && (isListed || !w.isAliveByListing(f))
}

// heeded is what the window needs, given what the person has seen and dismissed. Neither hides a need that has come since.
func (w *Window) heeded(f Facts) Member {
	m := derive(f)
	if f.Heard.IsZero() && !m.NeedsPerson() {
		m.Need = 0 // Without hooks there are no signs of life to miss.
	}
	isCovered := func(mark time.Duration) bool { return m.Need != 0 && (m.Need == mark || m.Waits() && m.Need < mark) }
	switch {
	case isCovered(w.Dismissed):
		if newer := derive(f.since(w.Dismissed)); newer.Need > w.Dismissed {
			m = newer
		} else if m.Works() {
			m = Member{State: m.State, Doing: m.Doing, Since: m.Since}
		} else {
			m = Member{State: Idle, Since: m.Since}
		}
	case isCovered(w.Seen) && !m.InDialog:
		if newer := derive(f.since(w.Seen)); newer.Waits() {
			m = newer
		}
	}
	m.Seen = m.Seen || isCovered(w.Seen)
	return m
}

// member is the window as its facts and the person's own doings have left it.
func (w *Window) member(f Facts) Member {
	m := w.heeded(f)
	if m.Need == w.Visited {
		m.Visited = w.VisitedAt
	}
	m.Name = cmp.Or(w.Name, filepath.Base(cmp.Or(w.Folder, w.Source))+"-"+w.ID[max(len(w.ID)-2, 0):])
	m.Source = cmp.Or(w.Origin, w.Source)
	m.Label = w.Label
	m.Project = w.Project
	if w.Source == Remote {
		m.Remote = w.Profile
	}
	m.ID = w.ID
	m.PID = w.PID
	if w.IsSession {
		m.SessionNumber = w.Number()
	}
	m.Folder = w.Folder
	m.Title = w.Title
	m.Terminal = w.Terminal
	m.Attach = w.Attach
	m.Subagents = f.subagents()
	m.Since = m.Since.UTC()
	return m
}
