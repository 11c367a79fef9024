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
	// keepGone is how long a window that left work or a question behind is remembered, and maxGone is how many are.
	keepGone = 7 * 24 * time.Hour
	maxGone  = 20
)

// A Roster is every known window of one machine.
type Roster struct {
	Version int       `json:"version"`
	Records []*Record `json:"windows"`
	// Answers has the last from each source.
	Answers []*Answer `json:"answers,omitempty"`
	// Lost has the windows that needed a person when the file was found to be damaged, until each has been heard again.
	Lost []lostWindow `json:"lost,omitempty"`
	// Written tells a roster from before the machine started, whose moments lie ahead.
	Written time.Duration `json:"written"`
	// HasNewlyGone is set if Tidy has found a window to have ended, and that has yet to be stored.
	HasNewlyGone bool `json:"-"`
	// FindProcess is proc.Find, unless the processes are simulated.
	FindProcess func(pid int) (proc.Process, bool) `json:"-"`
}

// Record returns the record of a window, which it adds if need be. A process that has the id of an earlier one starts afresh.
func (r *Roster) Record(source, id string, pid int) *Record {
	process, isRunning := r.FindProcess(pid)
	for _, rec := range slices.Backward(r.Records) {
		isOfThisProcess := rec.Start == process.Start && rec.Gone.IsZero()
		// A hook can outlive its window, and then still belongs to it.
		if rec.Source == source && rec.ID == id && (isOfThisProcess || !isRunning) {
			return rec
		}
	}
	rec := &Record{Source: source, ID: id, PID: pid, Start: process.Start}
	r.Records = append(r.Records, rec)
	return rec
}

// Note takes in what a hook has told of a window. A session that is taken up again gets back the question that it was closed with.
func (r *Roster) Note(rec *Record, e Event) {
	// A window whose process has ended before its first hook must not take the question with it.
	if e.Kind == SessionStart && e.Session != "" && rec.Start != "" {
		r.Records = slices.DeleteFunc(r.Records, func(old *Record) bool {
			if old == rec || old.Source != rec.Source {
				return false
			}
			f := old.Facts()
			if f.Session != e.Session {
				return false
			}
			// A window that was killed before its first hook was stored has no known start.
			_, isRunning := r.FindProcess(old.PID)
			wasKilled := old.PID != 0 && !isRunning
			isTakenUp := f.Closed || r.hasEnded(old) || wasKilled
			if isTakenUp && f.Question.Reason != "" {
				e.Asks = true
				e.Text = f.Question.Said
				e.Whole = f.Question.Whole
			}
			return isTakenUp
		})
	}
	rec.Add(e)
}

func (r *Roster) hasEnded(rec *Record) bool {
	// The process of a session can outlive it by weeks.
	if rec.IsSession && rec.Settled.Closed && len(rec.Recent) == 0 {
		return true
	}
	if !rec.Gone.IsZero() || rec.Start == "" {
		return !rec.Gone.IsZero()
	}
	process, isRunning := r.FindProcess(rec.PID)
	return !isRunning || process.Start != rec.Start
}

// Tidy notes which windows have ended, and forgets what is of no more use.
func (r *Roster) Tidy(now Moment) {
	r.Lost = slices.DeleteFunc(r.Lost, r.isFound)
	remembered := 0
	for i, rec := range slices.Backward(r.Records) {
		rec.settle(now)
		f := rec.Facts()
		if rec.Gone.IsZero() && r.hasEnded(rec) {
			rec.Gone = now.Time
			r.HasNewlyGone = true
		}
		silence := now.Awake - max(f.Heard.Awake, f.Listing.At.Awake)
		isForgotten := rec.isAliveByListing(f) && silence >= trustListing
		if !rec.Gone.IsZero() {
			leftSomething := f.isMidTurn() || f.Question.Reason != ""
			age := now.Time.Sub(rec.Gone).Abs()
			// Its last hooks may still be on their way, also if the clock has just been set.
			mayHearMore := age <= lateArrival || silence.Abs() <= lateArrival
			isForgotten = f.Heard.IsZero() || !mayHearMore
			if leftSomething {
				remembered++
				isForgotten = f.Heard.IsZero() || age > keepGone || remembered > maxGone
			}
		}
		if isForgotten {
			r.Records = slices.Delete(r.Records, i, i+1)
		}
	}
	r.Records = r.Records[max(len(r.Records)-maxWindows, 0):]
}

func (f Facts) isMidTurn() bool {
	return f.Working || f.Pause != "" || len(f.Dialogs()) > 0 || derive(f).State == Busy && f.awaitedTask() != nil
}

// Windows returns the windows that are open, in the order in which they became known.
func (r *Roster) Windows(now Moment) []Window {
	_, windows := r.open(now)
	return windows
}

func (r *Roster) open(now Moment) (records []*Record, windows []Window) {
	for _, rec := range r.Records {
		if f := rec.Facts(); rec.isOpen(f, now) {
			records = append(records, rec)
			windows = append(windows, rec.window(f))
		}
	}
	labels(records, windows)
	return records, windows
}

// Unfinished returns the windows that have ended in the middle of a turn. Since is when each was found to have ended.
func (r *Roster) Unfinished() (windows []Window) {
	for _, rec := range r.Records {
		f := rec.Facts()
		isStillThere := rec.Gone.IsZero() && !f.Closed
		if isStillThere || !f.isMidTurn() {
			continue
		}
		w := rec.window(f)
		w.Label = plainLabel(rec)
		w.Since = rec.Gone.UTC()
		if f.Closed {
			w.Since = f.Heard.Time.UTC()
		}
		windows = append(windows, w)
	}
	return windows
}

// Unheard returns the open windows of a source from which no hook has come, so that a question or an error there would go unnoticed.
func (r *Roster) Unheard(source string, now Moment) (windows []Window) {
	records, all := r.open(now)
	for i, rec := range records {
		if rec.Source == source && rec.Facts().Heard.IsZero() {
			windows = append(windows, all[i])
		}
	}
	return windows
}

// Of returns the record of a window, or nil if it has gone.
func (r *Roster) Of(w Window) *Record {
	for _, rec := range r.Records {
		if cmp.Or(rec.Origin, rec.Source) == w.Source && rec.ID == w.ID && rec.Gone.IsZero() {
			return rec
		}
	}
	return nil
}
