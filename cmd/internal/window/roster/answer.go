package roster

import (
	"cmp"
	"slices"
)

// An Answer is how it went when a source was last asked for the windows of one profile.
type Answer struct {
	Source  string `json:"source"`
	Profile string `json:"profile,omitempty"`
	Asked   Moment `json:"asked"`
	// Hint is what changes when its list may have, as that was when it was asked.
	Hint string `json:"hint,omitempty"`
	// HasList is false for a source that is not installed, or whose list is turned off.
	HasList bool   `json:"has_list,omitempty"`
	Trouble string `json:"trouble,omitempty"`
}

// An Entry is one window in a source's list.
type Entry struct {
	ID           string
	PID          int
	Name, Folder string
	IsNamed      bool
	Attach       []string
	Listing      Listing
}

// LastAnswer is zero for a source that has not been asked.
func (r *Roster) LastAnswer(source, profile string) Answer {
	for _, a := range r.Answers {
		if a.Source == source && a.Profile == profile {
			return *a
		}
	}
	return Answer{}
}

// List takes in a source's answer. If that is trouble, its earlier list holds for a while.
func (r *Roster) List(a Answer, entries []Entry) {
	if r.LastAnswer(a.Source, a.Profile).Asked.After(a.Asked) {
		return // Another process has asked since.
	}
	r.Answers = slices.DeleteFunc(r.Answers, func(old *Answer) bool { return old.Source == a.Source && old.Profile == a.Profile })
	r.Answers = append(r.Answers, &a)
	if a.Trouble != "" {
		return
	}
	listed := map[*Window]bool{}
	for _, e := range entries {
		w := r.Window(a.Source, e.ID, e.PID)
		listed[w] = true
		if w.Facts().Heard.IsZero() {
			w.WorksIn(e.Folder)
		}
		w.Profile = a.Profile
		w.Name = cmp.Or(e.Name, w.Name)
		w.IsNamed = e.IsNamed || e.Name == "" && w.IsNamed
		w.Folder = cmp.Or(e.Folder, w.Folder)
		w.Attach = e.Attach
		w.Add(Event{Kind: Listed, At: a.Asked, Listing: e.Listing})
	}
	// A window whose hooks run and whose process is known stays whether it is listed or not.
	r.Windows = slices.DeleteFunc(r.Windows, func(w *Window) bool {
		if w.Source != a.Source || w.Profile != a.Profile || listed[w] {
			return false
		}
		f := w.Facts()
		return w.isAliveByListing(f) && !f.Heard.After(a.Asked)
	})
}

// Troubles says why each of the given sources that has lately failed did.
func (r *Roster) Troubles(sources []string, now Moment) (troubles []string) {
	for _, a := range r.Answers {
		if a.Trouble != "" && slices.Contains(sources, a.Source) && now.Sub(a.Asked) < trustListing {
			troubles = append(troubles, a.Trouble)
		}
	}
	slices.Sort(troubles)
	return slices.Compact(troubles)
}
