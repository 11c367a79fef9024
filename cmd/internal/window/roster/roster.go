// Package roster keeps what is known of the agents' windows.
//
// Two kinds of writer share one file. A source such as `claude agents --json` says who is alive, busy or
// in a dialog, and hooks say why a turn ended. Each window keeps both, with their times, and the later one decides.
package roster

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

const (
	formatVersion = 1
	maxWindows    = 500
	// lockWait is generous, because a hook that gives up leaves the line wrong.
	lockWait = 3 * time.Second
)

// A Roster is every known window of one machine.
type Roster struct {
	Version int       `json:"version"`
	Windows []*Window `json:"windows"`
	// Asked is when a source last answered, and Troubles says why each of those that failed did.
	Asked    time.Time         `json:"asked,omitzero"`
	Troubles map[string]string `json:"troubles,omitempty"`
}

// File is where the roster is.
func File(p paths.Paths) string { return filepath.Join(p.Windows(), "roster.json") }

// Read returns the windows that are still there. A damaged file counts as empty, because it fills up again by itself.
func Read(p paths.Paths, now time.Time) *Roster {
	r := read(p)
	r.prune(now)
	return r
}

func read(p paths.Paths) *Roster {
	r := new(Roster)
	if data, _ := files.ReadStored(File(p), 16*files.MiB); json.Unmarshal(data, r) != nil || r.Version != formatVersion {
		return &Roster{Version: formatVersion}
	}
	return r
}

func (r *Roster) prune(now time.Time) {
	r.Windows = slices.DeleteFunc(r.Windows, func(w *Window) bool { return w == nil || w.isGone(now) })
	r.Windows = r.Windows[max(len(r.Windows)-maxWindows, 0):]
}

// Update changes the roster, and removes what belongs to windows that have gone. It returns the new roster even if it cannot be stored.
func Update(p paths.Paths, now time.Time, change func(*Roster)) (*Roster, error) {
	unlock, err := files.Lock(File(p), lockWait)
	r := read(p)
	change(r)
	r.prune(now)
	if err != nil {
		return r, err
	}
	defer unlock()
	p.RemoveGoneWindows(now)
	data, err := json.Marshal(r)
	if err != nil {
		return r, err
	}
	return r, cmp.Or(files.ReplaceCached(File(p), data), files.ReplaceCached(glanceFile(p), r.glance(now)))
}

// Members returns the members in no particular order.
func (r *Roster) Members(now time.Time) (members []Member) {
	for _, w := range r.Windows {
		if m, found := w.member(now); found {
			members = append(members, m)
		}
	}
	return members
}

// Window returns the record of a member, which it adds if need be. A process that has the id of an earlier one starts afresh.
func (r *Roster) Window(source, id string, pid int) *Window {
	process, isRunning := proc.Find(pid)
	fresh := Window{Source: source, ID: id, PID: pid, Start: process.Start}
	for _, w := range r.Windows {
		if w != nil && w.Source == source && w.ID == id {
			if isRunning && w.Start != process.Start {
				*w = fresh
			}
			return w
		}
	}
	r.Windows = append(r.Windows, &fresh)
	return &fresh
}

// List stores a source's answer to a question that was put at a time. If the
// source has no list to give, complete is false, and the hooks alone decide.
func (r *Roster) List(source, profile string, members []Member, complete bool, asked time.Time) {
	r.Asked = asked
	delete(r.Troubles, source)
	listed := map[*Window]Member{}
	for _, m := range members {
		w := r.Window(source, m.ID, m.PID)
		w.Profile, listed[w] = profile, m
	}
	for _, w := range r.Windows {
		if w == nil || w.Source != source || w.Profile != profile || w.Listing.At.After(asked) && w.isListed(asked) {
			continue
		}
		m, isListed := listed[w]
		next := Listing{At: asked, State: m.State, WaitingFor: m.WaitingFor, Since: cmp.Or(m.Since, asked)}
		switch {
		case isListed:
			w.Name, w.Folder = m.Name, cmp.Or(m.Folder, w.Folder)
			if w.Listing.State == m.State && w.isListed(asked) && !w.Turn.At.After(w.Listing.At) {
				next.Since = w.Listing.Since
			}
		case !complete:
			next = Listing{}
		case w.Turn.At.After(asked):
			continue // It has started since.
		}
		w.Listing = next
	}
}

// Fail notes that a source could not be asked. Its last answer holds for a while.
func (r *Roster) Fail(source string, cause error, asked time.Time) {
	if r.Troubles == nil {
		r.Troubles = map[string]string{}
	}
	r.Asked, r.Troubles[source] = asked, cause.Error()
}

// See notes that a person has gone to a window, which ends the reason Finished.
func (r *Roster) See(m Member) {
	for _, w := range r.Windows {
		if w != nil && w.Source == m.Source && w.ID == m.ID && w.Turn.Reason == Finished {
			w.Turn.Reason, w.Turn.Said = "", ""
		}
	}
}
