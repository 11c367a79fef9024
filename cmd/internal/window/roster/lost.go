package roster

import (
	"slices"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
)

// A lostWindow is all that the summary can give back of a record.
type lostWindow struct {
	Number int    `json:"number"`
	Name   string `json:"name"`
}

func lostWindows(p paths.Paths, now Moment) (lost []lostWindow) {
	data, _ := files.ReadStored(p.RosterSummary(), files.MiB)
	for _, w := range parseSummary(data, now).Windows {
		if w.NeedsPerson() {
			lost = append(lost, lostWindow{w.Number(), w.Shown()})
		}
	}
	return lost
}

// isFound reports whether a lost window has been heard again, or has ended.
func (r *Roster) isFound(w lostWindow) bool {
	_, isRunning := r.FindProcess(paths.ProcessOf(w.Number))
	isItsRecord := func(rec *Record) bool { return rec.Number() == w.Number && !rec.Facts().Heard.IsZero() }
	return !isRunning || slices.ContainsFunc(r.Records, isItsRecord)
}

// Losses says of each window whose record has been lost that it may still need a person.
func (r *Roster) Losses() (notes []string) {
	for _, w := range r.Lost {
		notes = append(notes, w.Name+" may still need you, but its record was damaged; give it a prompt or close it")
	}
	return notes
}
