package roster

import (
	"cmp"
	"slices"
	"time"

	"github.com/topicline/topicline/core"
)

// A Reason is why a window needs a person.
type Reason string

// The reasons, the most pressing first.
const (
	Permission Reason = "permission"
	Question   Reason = "question"
	Error      Reason = "error"
	Finished   Reason = "finished"
)

// The states that hooks can bring about. A source's own list may have others.
const (
	Idle    = "idle"
	Busy    = "busy"
	Waiting = "waiting"
)

// A Member is one window or agent, as it is at one moment.
type Member struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	// State is the source's own word, which a later version of it may have added.
	State      string `json:"state"`
	Folder     string `json:"folder"`
	WaitingFor string `json:"waiting_for"`
	// Since is when it entered its state, or when it was first seen in it.
	Since time.Time `json:"since"`
	// PID is zero for a member that is no process of this machine.
	PID    int    `json:"pid"`
	Reason Reason `json:"reason"`
	// Said is the question, the error or the last sentence. It must not leave this machine unasked.
	Said string `json:"said"`

	// ID tells members of one source apart.
	ID        string `json:"-"`
	Subagents int    `json:"-"`
	// Lapsed is the member as it was before stale_after ended the reason Finished, if that has happened.
	Lapsed *Member `json:"-"`
	// Terminal has the environment variables that say where the window is.
	Terminal map[string]string `json:"-"`
}

// Key identifies the member among all sources.
func (m Member) Key() string { return m.Source + " " + m.ID + " " + m.Name }

// Waits reports whether the member cannot go on without a person.
func (m Member) Waits() bool {
	return m.State == Waiting || m.State == "blocked" || m.State == "verify" || m.State == "unknown"
}

// NeedsPerson reports whether the member waits, or has finished and has not been seen.
func (m Member) NeedsPerson() bool { return m.Waits() || m.Reason != "" }

// Works reports whether the member is in the middle of a turn.
func (m Member) Works() bool { return m.State == Busy || m.State == "working" }

// Why is a few words on what the member needs, without its own.
func (m Member) Why() string { return cmp.Or(m.WaitingFor, string(m.Reason), m.State) }

// Sign stands for the reason on the line.
func (m Member) Sign() string { return [...]string{"!", "?", "✗", "✓", ""}[m.rank()] }

// Level is the colour of a member that needs a person.
func (m Member) Level() core.Level {
	return cmp.Or(map[Reason]core.Level{Error: core.Error, Finished: core.OK}[m.Reason], core.Warn)
}

// rank puts a member that waits for no known reason with those in a dialog.
func (m Member) rank() int {
	if !m.NeedsPerson() {
		return 4
	}
	return max(slices.Index([]Reason{Permission, Question, Error, Finished}, m.Reason), 0)
}

// InOrder ends the reason Finished where it is older than staleAfter. It puts those who need
// a person first: by their reasons, and then the longest wait first.
func InOrder(members []Member, staleAfter core.Duration, now time.Time) []Member {
	for i, m := range members {
		if m.Reason == Finished && staleAfter != 0 && now.Sub(m.Since) > time.Duration(staleAfter) {
			members[i].Reason, members[i].Said, members[i].Lapsed = "", "", &m
		}
	}
	slices.SortStableFunc(members, func(a, b Member) int {
		if a.rank() != b.rank() || !a.NeedsPerson() {
			return a.rank() - b.rank()
		}
		return a.Since.Compare(b.Since)
	})
	return members
}
