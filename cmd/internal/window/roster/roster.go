// Package roster keeps the facts of the agents' windows, from which it derives what each one needs.
//
// Hooks, transcripts and sources such as `claude agents --json` all tell of events. A window's events add up to its Facts.
package roster

import (
	"cmp"
	"slices"
	"time"

	"github.com/topicline/topicline/internal/proc"
)

const (
	maxWindows = 500
	// keepGone is how long a window that left work or a question behind is remembered.
	keepGone = 7 * 24 * time.Hour
	maxGone  = 20
)

// A Roster is every known window of one machine.
type Roster struct {
	Version int       `json:"version"`
	Windows []*Window `json:"windows"`
	// Answers has the last from each source.
	Answers []*Answer `json:"answers,omitempty"`
	// Written tells a roster from before the machine started, whose moments lie ahead.
	Written time.Duration `json:"written"`
	// HasNewlyGone is set if Tidy has found a window to have ended, and that has yet to be stored.
	HasNewlyGone bool `json:"-"`
	// FindProcess is proc.Find, unless the processes are simulated.
	FindProcess func(pid int) (proc.Process, bool) `json:"-"`
}

// Window returns the record of a window, which it adds if need be. A process that has the id of an earlier one starts afresh.
func (r *Roster) Window(source, id string, pid int) *Window {
	process, isRunning := r.FindProcess(pid)
	for _, w := range slices.Backward(r.Windows) {
		// A hook can outlive its window, and then still belongs to it.
		if w.Source == source && w.ID == id && (!isRunning || w.Start == process.Start && w.Gone.IsZero()) {
			return w
		}
	}
	w := &Window{Source: source, ID: id, PID: pid, Start: process.Start}
	r.Windows = append(r.Windows, w)
	return w
}

// Note takes in what a hook has told of a window. A session that is taken up again gets back the question that it was closed with.
func (r *Roster) Note(w *Window, e Event) {
	if e.Kind == SessionStart && e.Session != "" {
		r.Windows = slices.DeleteFunc(r.Windows, func(old *Window) bool {
			if old == w || old.Source != w.Source {
				return false
			}
			f := old.Facts()
			if f.Session != e.Session {
				return false
			}
			// A window that was killed before its first hook was stored has no known start.
			_, isRunning := r.FindProcess(old.PID)
			isTakenUp := f.Closed || r.hasEnded(old) || old.PID != 0 && !isRunning
			if isTakenUp && f.Question.Reason != "" {
				e.Asks = true
				e.Text = f.Question.Said
				e.Whole = f.Question.Whole
			}
			return isTakenUp
		})
	}
	w.Add(e)
}

func (r *Roster) hasEnded(w *Window) bool {
	// The process of a session can outlive it by weeks.
	if w.IsSession && w.Settled.Closed && len(w.Recent) == 0 {
		return true
	}
	if !w.Gone.IsZero() || w.Start == "" {
		return !w.Gone.IsZero()
	}
	process, isRunning := r.FindProcess(w.PID)
	return !isRunning || process.Start != w.Start
}

// Tidy notes which windows have ended, and forgets what is of no more use.
func (r *Roster) Tidy(now Moment) {
	gone := 0
	for i, w := range slices.Backward(r.Windows) {
		w.settle(now)
		f := w.Facts()
		if w.Gone.IsZero() && r.hasEnded(w) {
			w.Gone = now.Time
			r.HasNewlyGone = true
		}
		silence := now.Awake - max(f.Heard.Awake, f.Listing.At.Awake)
		isForgotten := w.isAliveByListing(f) && silence >= trustListing
		if !w.Gone.IsZero() {
			leftSomething := f.isMidTurn() || f.Question.Reason != ""
			age := now.Time.Sub(w.Gone).Abs()
			gone++
			keepFor := lateArrival
			if leftSomething {
				keepFor = keepGone
			}
			isForgotten = f.Heard.IsZero() || gone > maxGone || age > keepFor
		}
		if isForgotten {
			r.Windows = slices.Delete(r.Windows, i, i+1)
		}
	}
	r.Windows = r.Windows[max(len(r.Windows)-maxWindows, 0):]
}

func (f Facts) isMidTurn() bool { return f.Working || f.Pause != "" || len(f.Dialogs()) > 0 }

// Members returns the windows that are open, in the order in which they became known.
func (r *Roster) Members(now Moment) []Member {
	_, members := r.open(now)
	return members
}

func (r *Roster) open(now Moment) (windows []*Window, members []Member) {
	for _, w := range r.Windows {
		if f := w.Facts(); w.isOpen(f, now) {
			windows = append(windows, w)
			members = append(members, w.member(f))
		}
	}
	labels(windows, members)
	return windows, members
}

// Unfinished returns the windows that have ended in the middle of a turn. Since is when each was found to have ended.
func (r *Roster) Unfinished() (members []Member) {
	for _, w := range r.Windows {
		f := w.Facts()
		if !f.isMidTurn() || w.Gone.IsZero() && !f.Closed {
			continue
		}
		m := w.member(f)
		m.Label = plainLabel(w)
		m.Since = w.Gone.UTC()
		if f.Closed {
			m.Since = f.Heard.Time.UTC()
		}
		members = append(members, m)
	}
	return members
}

// Unheard returns the open windows of a source from which no hook has come, so that a question or an error there would go unnoticed.
func (r *Roster) Unheard(source string, now Moment) (members []Member) {
	windows, all := r.open(now)
	for i, w := range windows {
		if w.Source == source && w.Facts().Heard.IsZero() {
			members = append(members, all[i])
		}
	}
	return members
}

// Of returns the record of a member, or nil if it has gone.
func (r *Roster) Of(m Member) *Window {
	for _, w := range r.Windows {
		if cmp.Or(w.Origin, w.Source) == m.Source && w.ID == m.ID && w.Gone.IsZero() {
			return w
		}
	}
	return nil
}
