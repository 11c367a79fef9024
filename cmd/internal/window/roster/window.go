package roster

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

// A Reason is why a window needs a person.
type Reason string

// The reasons.
const (
	Permission Reason = "permission"
	Question   Reason = "question"
	Error      Reason = "error"
	Quiet      Reason = "quiet"
	Finished   Reason = "finished"
)

type reasonRow struct {
	reason Reason
	sign   string
	level  core.Level
	// phrase completes a sentence that starts with the window's name.
	phrase string
	// Every reason ends when its cause does. One that is onlyNews also ends once it is seen, or is older than stale_after.
	onlyNews bool
}

// reasons has the most pressing first.
var reasons = []reasonRow{
	{Permission, "!", core.Warn, "needs your permission", false},
	{Question, "?", core.Warn, "has a question", false},
	{Error, "✗", core.Error, "has stopped on an error", false},
	{Quiet, "…", core.Warn, "has gone quiet", false},
	{Finished, "✓", core.OK, "has finished", true},
}

// IsKnown is false for no reason, and for one of a later release.
func (r Reason) IsKnown() bool {
	return slices.ContainsFunc(reasons, func(row reasonRow) bool { return row.reason == r })
}

// The states that hooks can bring about. A source's own list may have others.
const (
	Idle    = "idle"
	Busy    = "busy"
	Waiting = "waiting"
)

// A Window is how one window stands at one moment. The public JSON calls it a member.
type Window struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	// State is the source's own word, which a later version of it may have added.
	State      string `json:"state"`
	Folder     string `json:"folder"`
	WaitingFor string `json:"waiting_for"`
	// Since is when it entered its state, or when it was first seen in it.
	Since time.Time `json:"since"`
	// PID is zero for a window that is no process of this machine.
	PID    int    `json:"pid"`
	Reason Reason `json:"reason"`
	// Said is the question, the error or the last words, and Doing the tool or task at work. Neither may leave this machine unasked.
	Said  string `json:"said"`
	Doing string `json:"doing"`
	// Label tells it from the other windows, and Title is the host's name for its conversation.
	Label string `json:"label"`
	Title string `json:"title"`
	Seen  bool   `json:"seen"`
	// Remote names the machine that it is on, if that is another.
	Remote string `json:"remote,omitempty"`

	// ID tells windows of one source apart.
	ID        string `json:"-"`
	Subagents int    `json:"-"`
	// SessionNumber is its Number, if it is one of several sessions that its process can have.
	SessionNumber int `json:"-"`
	// Whole is the question at length, if Said leaves any of it out. It is as private as Said.
	Whole string `json:"-"`
	// Project is the main checkout of its repository.
	Project string `json:"-"`
	// Need identifies what it needs by the time at which that began, so that seeing one question does not count for the next.
	// For a window at work it is the last sign of life, or zero if it cannot go quiet.
	Need time.Duration `json:"-"`
	// Visited is when a jump last chose it for this need.
	Visited  time.Duration `json:"-"`
	InDialog bool          `json:"-"`
	// Lapsed is the window as it was before stale_after ended its reason, if that has happened.
	Lapsed *Window `json:"-"`
	// Terminal has the environment variables that say where the window is.
	Terminal map[string]string `json:"-"`
	// Attach is the command that opens a session which has no terminal.
	Attach []string `json:"-"`
}

// Key identifies the window among all sources.
func (w Window) Key() string { return w.Source + " " + w.ID }

// Number is what its topics have as their window.
func (w Window) Number() int { return cmp.Or(w.SessionNumber, w.PID) }

// Handle names the window in a command. It has only hexadecimal digits, so no shell can misread it.
func (w Window) Handle() string { return files.Key(w.Key())[:handleDigits] }

const handleDigits = 16

// IsHandle reports whether a text has the form of a Handle.
func IsHandle(text string) bool {
	return len(text) == handleDigits && strings.Trim(text, "0123456789abcdef") == ""
}

// NeedID is the Handle, a dash, and what tells this need of the window from its others.
func (w Window) NeedID() string { return w.Handle() + "-" + strconv.FormatInt(int64(w.Need), 36) }

// Phrase says what the window needs, to follow its name.
func (w Window) Phrase() string {
	if w.Reason == "" {
		return "needs you"
	}
	return reasons[w.rank()].phrase
}

// Waits reports whether the window cannot go on without a person.
func (w Window) Waits() bool {
	return w.State == Waiting || w.State == "blocked" || w.State == "verify" || w.State == "unknown"
}

// NeedsPerson reports whether the window is in the inbox.
func (w Window) NeedsPerson() bool { return w.Waits() || w.Reason != "" }

// Works reports whether the window is in the middle of a turn.
func (w Window) Works() bool { return w.State == Busy || w.State == "working" }

// Why is a few words on what the window needs, without its own.
func (w Window) Why() string {
	if w.Reason == Question {
		return string(Question)
	}
	return cmp.Or(w.WaitingFor, string(w.Reason), w.State)
}

// Words are what the window has said, or else what it was doing.
func (w Window) Words() string { return cmp.Or(w.Said, w.Doing) }

// Shown is the name that a person is shown.
func (w Window) Shown() string { return cmp.Or(w.Label, w.Name) }

// Sign stands for the reason on the line.
func (w Window) Sign() string {
	if !w.NeedsPerson() {
		return ""
	}
	return reasons[w.rank()].sign
}

// Level is the colour of a window that needs a person.
func (w Window) Level() core.Level { return reasons[w.rank()].level }

// rank puts a window that waits for no known reason with those in a dialog.
func (w Window) rank() int {
	return max(slices.IndexFunc(reasons, func(r reasonRow) bool { return r.reason == w.Reason }), 0)
}

// Limits are the settings by which time alone changes what a window needs. Zero means never.
type Limits struct{ StaleAfter, QuietAfter core.Duration }

// aged applies the limits, and what the person has seen.
func (w Window) aged(l Limits, now Moment) Window {
	hasPassed := func(limit core.Duration, age time.Duration) bool { return limit != 0 && age > time.Duration(limit) }
	if silence := now.Awake - w.Need; w.Works() && w.Reason == "" && w.Need != 0 && hasPassed(l.QuietAfter, silence) {
		w.Reason = Quiet
		w.Since = now.Time.Add(-silence)
	}
	if reasons[w.rank()].onlyNews && (w.Seen || hasPassed(l.StaleAfter, now.Time.Sub(w.Since))) {
		if !w.Seen {
			w.Lapsed = new(w)
		}
		w.Reason = ""
		w.Said = ""
		return w
	}
	w.Seen = w.Seen && w.NeedsPerson() && !w.InDialog
	return w
}

// InOrder applies the limits.
// It puts those who need a person first: the unseen before the seen, then by reason, then the longest wait first.
func InOrder(windows []Window, l Limits, now Moment) []Window {
	for i, w := range windows {
		windows[i] = w.aged(l, now)
	}
	place := func(w Window) int {
		switch {
		case !w.NeedsPerson():
			return 2 * len(reasons)
		case w.Seen:
			return len(reasons) + w.rank()
		default:
			return w.rank()
		}
	}
	slices.SortStableFunc(windows, func(a, b Window) int {
		if place(a) != place(b) || !a.NeedsPerson() {
			return place(a) - place(b)
		}
		return a.Since.Compare(b.Since)
	})
	return windows
}
