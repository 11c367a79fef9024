package roster

import (
	"cmp"
	"slices"
)

// Remote is the source of all windows on other machines. Each of those machines is a profile.
const Remote = "remote"

// An Answer is how it went when a source was last asked for the windows of one profile.
type Answer struct {
	Source  string `json:"source"`
	Profile string `json:"profile,omitempty"`
	Asked   Moment `json:"asked"`
	// Hint has the signs of the doubts that there were when it was asked, so that it is asked only once about each.
	Hint string `json:"hint,omitempty"`
	// HasList is false for a source that is not installed, or whose list is turned off.
	HasList bool   `json:"has_list,omitempty"`
	Trouble string `json:"trouble,omitempty"`
	// These are for a remote. State is its Trouble in a word or two, and Notes say what it cannot know itself.
	State string   `json:"state,omitempty"`
	Notes []string `json:"notes,omitempty"`
	// Unfinished has the windows that have ended there in the middle of a turn.
	Unfinished []Window `json:"unfinished,omitempty"`
	// IsFollowed is set if the watcher stores each change, so that a reader need not ask.
	IsFollowed bool `json:"followed,omitempty"`
}

// Gap says in a word or two why not all is known of a remote's windows. It is empty if all is.
func (a Answer) Gap() string {
	if len(a.Notes) > 0 {
		return "partly known"
	}
	return a.State
}

// An Entry is one window in a source's list.
type Entry struct {
	ID           string
	PID          int
	Name, Folder string
	IsNamed      bool
	// These are for a window of a remote.
	Origin, Label, Title string
	Attach               []string
	Listing              Listing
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
	listed := map[*Record]bool{}
	for _, e := range entries {
		rec := r.Record(a.Source, e.ID, e.PID)
		listed[rec] = true
		if a.Source == Remote {
			rec.Origin = e.Origin
			rec.Label = e.Label
			rec.Title = e.Title
		} else if rec.Facts().Heard.IsZero() {
			rec.WorksIn(e.Folder)
		}
		rec.Profile = a.Profile
		// A name that the host has made of one folder is none of the person's once the window has moved to another.
		rec.IsNamed = e.IsNamed && (rec.IsNamed || rec.Name != e.Name)
		rec.Name = e.Name
		rec.Folder = cmp.Or(e.Folder, rec.Folder)
		rec.Attach = e.Attach
		rec.Add(Event{Kind: Listed, At: a.Asked, Listing: e.Listing})
	}
	// A window whose hooks run and whose process is known stays whether it is listed or not.
	r.Records = slices.DeleteFunc(r.Records, func(rec *Record) bool {
		if rec.Source != a.Source || rec.Profile != a.Profile || listed[rec] {
			return false
		}
		f := rec.Facts()
		return rec.isAliveByListing(f) && !f.Heard.After(a.Asked)
	})
}

// Forget removes all that a source has told.
func (r *Roster) Forget(source string) {
	r.Answers = slices.DeleteFunc(r.Answers, func(a *Answer) bool { return a.Source == source })
	r.Records = slices.DeleteFunc(r.Records, func(rec *Record) bool { return rec.Source == source })
}

// Recent returns the answers that still hold.
func (r *Roster) Recent(now Moment) (answers []Answer) {
	for _, a := range r.Answers {
		if now.Sub(a.Asked) < trustListing {
			answers = append(answers, *a)
		}
	}
	slices.SortFunc(answers, func(a, b Answer) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Profile, b.Profile))
	})
	return answers
}
