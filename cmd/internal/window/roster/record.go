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

// A Record is all that is known of one window.
type Record struct {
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
	// Project is as in Window.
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

	// Each of these is the Need of the window that the person saw, dismissed or jumped to. The first two also cover any earlier wait.
	Seen      time.Duration `json:"seen,omitempty"`
	Dismissed time.Duration `json:"dismissed,omitempty"`
	Visited   time.Duration `json:"visited,omitempty"`
	VisitedAt time.Duration `json:"visited_at,omitempty"`
}

// Number is what its topics have as their window.
func (rec *Record) Number() int {
	if rec.IsSession {
		return paths.SessionWindow(rec.PID, rec.ID)
	}
	return rec.PID
}

// Add takes in an event, unless it is too late to be put in its place.
func (rec *Record) Add(e Event) {
	if rec.Settled.Heard.After(e.At) {
		if !e.IsRead {
			return
		}
		e.At.Awake = rec.Settled.Heard.Awake
	}
	i := len(rec.Recent)
	for i > 0 && rec.Recent[i-1].At.After(e.At) {
		i--
	}
	rec.Recent = slices.Insert(rec.Recent, i, e)
}

func (rec *Record) settle(now Moment) {
	for len(rec.Recent) > 0 && (len(rec.Recent) > maxRecent || now.Sub(rec.Recent[0].At) > lateArrival) {
		rec.Settled.note(rec.Recent[0])
		rec.Recent = rec.Recent[1:]
	}
}

// Facts returns what all of the window's events add up to.
func (rec *Record) Facts() Facts {
	f := rec.Settled.clone()
	for _, e := range rec.Recent {
		f.note(e)
	}
	return f
}

// isAliveByListing reports whether only a source's list says that the window is there.
func (rec *Record) isAliveByListing(f Facts) bool { return rec.Start == "" || f.Heard.IsZero() }

// isOpen reports whether the window is to be listed.
func (rec *Record) isOpen(f Facts, now Moment) bool {
	isListed := !f.Listing.At.IsZero() && now.Sub(f.Listing.At) < trustListing
	return rec.Gone.IsZero() && !f.Closed && (isListed || !rec.isAliveByListing(f))
}

// heeded is what the window needs, given what the person has seen and dismissed. Neither hides a need that has come since.
func (rec *Record) heeded(f Facts) Window {
	w := derive(f)
	if f.Heard.IsZero() && !w.NeedsPerson() {
		w.Need = 0 // Without hooks there are no signs of life to miss.
	}
	isCovered := func(mark time.Duration) bool { return w.Need != 0 && (w.Need == mark || w.Waits() && w.Need < mark) }
	switch {
	case isCovered(rec.Dismissed):
		if newer := derive(f.since(rec.Dismissed)); newer.Need > rec.Dismissed {
			w = newer
		} else if w.Works() {
			w = Window{State: w.State, Doing: w.Doing, Since: w.Since}
		} else {
			w = Window{State: Idle, Since: w.Since}
		}
	case isCovered(rec.Seen) && !w.InDialog:
		if newer := derive(f.since(rec.Seen)); newer.Waits() {
			w = newer
		}
	}
	w.Seen = w.Seen || isCovered(rec.Seen)
	return w
}

// window is the window as its facts and the person's own doings have left it.
func (rec *Record) window(f Facts) Window {
	w := rec.heeded(f)
	if w.Need == rec.Visited {
		w.Visited = rec.VisitedAt
	}
	w.Name = cmp.Or(rec.Name, filepath.Base(cmp.Or(rec.Folder, rec.Source))+"-"+rec.ID[max(len(rec.ID)-2, 0):])
	w.Source = cmp.Or(rec.Origin, rec.Source)
	w.Label = rec.Label
	w.Project = rec.Project
	if rec.Source == Remote {
		w.Remote = rec.Profile
	}
	w.ID = rec.ID
	w.PID = rec.PID
	if rec.IsSession {
		w.SessionNumber = rec.Number()
	}
	w.Folder = rec.Folder
	w.Title = rec.Title
	w.Terminal = rec.Terminal
	w.Attach = rec.Attach
	w.Subagents = f.subagents()
	w.Since = w.Since.UTC()
	return w
}
