package roster

import (
	"cmp"
	"slices"
	"time"
)

const (
	maxFormer = 16
	// MaxTasks bounds what is kept of one window, and so how many of a host's tasks are worth reading.
	MaxTasks = 64
	// jitter is how far the starts of two hooks can be out of order, and how far a listing can lag.
	jitter = 2 * time.Second
)

// Facts are what is known of a window's conversation. They say nothing of what it needs: derive does that.
type Facts struct {
	// Session and Turn are the host's ids, and Former has the latest of those that came before.
	Session string   `json:"session,omitempty"`
	Turn    string   `json:"turn,omitempty"`
	Former  []string `json:"former,omitempty"`
	// Heard is the latest sign of life, and Stepped the latest of the main agent. Changed is when a turn or a session last began or ended.
	Heard   Moment `json:"heard,omitzero"`
	Stepped Moment `json:"stepped,omitzero"`
	Changed Moment `json:"changed,omitzero"`

	Closed  bool `json:"closed,omitempty"`
	Working bool `json:"working,omitempty"`
	// Pause is why a turn stands still, if the host will take it up again.
	Pause string `json:"pause,omitempty"`
	// Digest and Automatic are those of the turn's prompt. Queued is set once the person has typed another, which waits for its turn.
	Digest    string   `json:"digest,omitempty"`
	Automatic bool     `json:"automatic,omitempty"`
	Queued    bool     `json:"queued,omitempty"`
	Scheduled []string `json:"scheduled,omitempty"`
	// Ending is how the last turn ended. A Question is kept apart, because only a person's prompt answers it.
	Ending   Ending `json:"ending,omitzero"`
	Question Ending `json:"question,omitzero"`

	Calls   []Call  `json:"calls,omitempty"`
	Tasks   []Task  `json:"tasks,omitempty"`
	Listing Listing `json:"listing,omitzero"`
}

// An Ending is how one turn ended.
type Ending struct {
	Reason Reason `json:"reason"`
	Said   string `json:"said,omitempty"`
	Whole  string `json:"whole,omitempty"`
	Turn   string `json:"turn,omitempty"`
	At     Moment `json:"at"`
}

// question is the one that an event asks, in a turn.
func (e Event) question(turn string) Ending {
	return Ending{Reason: Question, Said: e.Text, Whole: e.Whole, Turn: turn, At: e.At}
}

func (f Facts) clone() Facts {
	f.Former = slices.Clone(f.Former)
	f.Calls = slices.Clone(f.Calls)
	f.Tasks = slices.Clone(f.Tasks)
	return f
}

// note takes in the next event. Events come in the order in which their hooks started, which is right only to within jitter.
func (f *Facts) note(e Event) {
	if e.Kind == Listed {
		f.noteListing(e)
		return
	}
	if !f.enterSession(e) {
		return
	}
	f.Heard = e.At
	switch e.Kind {
	case SessionStart:
		if e.Asks {
			f.Question = e.question("")
		}
	case SessionReset:
		f.reset(e)
	case SessionEnd:
		f.Closed = true
	case SubagentStart:
		f.addTask(Task{ID: e.Agent, Text: e.Text, Subagent: true, Awaited: true, Background: e.Unlisted, Unlisted: e.Unlisted}, e.At)
	case SubagentEnd:
		runsInBackground := func(t Task) bool { return t.ID == e.Agent && t.Background && t.Ended.IsZero() }
		if e.Automatic && slices.ContainsFunc(f.Tasks, runsInBackground) {
			f.work(e.At)
		}
		f.endSubagent(e.Agent, e.At)
	case ToolStart, Dialog, DialogEnd, ToolEnd:
		f.noteTool(e)
	case Prompt, TurnEnd, TurnFailure, Pause, Interrupt:
		if e.Agent == "" {
			f.noteTurn(e)
		}
	}
}

// enterSession starts afresh if the event is of a new conversation. It reports false for a straggler from one that is over.
func (f *Facts) enterSession(e Event) bool {
	opens := e.Kind == SessionStart || e.Kind == Prompt
	leaves := e.Kind == SessionReset || e.Kind == SessionEnd
	switch {
	case e.Session == "" || e.Session == f.Session || f.Session == "":
		if f.Closed && !opens {
			return false
		}
		if f.Closed {
			f.reset(e)
		}
	case leaves || !opens && slices.Contains(f.Former, e.Session):
		return false
	default:
		f.remember(f.Session)
		f.reset(e)
	}
	f.Session = cmp.Or(e.Session, f.Session)
	return true
}

func (f *Facts) reset(e Event) {
	f.remember(f.Turn)
	*f = Facts{Session: f.Session, Former: f.Former, Listing: f.Listing, Heard: e.At, Changed: e.At}
}

func (f *Facts) remember(id string) {
	if id != "" {
		f.Former = append(f.Former[max(len(f.Former)+1-maxFormer, 0):], id)
	}
}

// noteListing lets a source end what no hook has, and tell of a dialog that no hook has.
func (f *Facts) noteListing(e Event) {
	l := e.Listing
	l.At = e.At
	l.Since = Moment{cmp.Or(l.Touched, e.At.Time), e.At.Awake}
	if l.State == f.Listing.State && l.Need == f.Listing.Need && !f.Changed.After(f.Listing.At) {
		l.Since = f.Listing.Since
	}
	if f.mayStillWork(e.At) && (l.State == Busy || l.InDialog) {
		f.takeBackInterrupt(e.At)
	}
	f.Listing = l
	switch {
	case l.InDialog:
		f.confirmDialog(l)
	case l.State == "":
		f.Calls = slices.DeleteFunc(f.Calls, func(c Call) bool { return c.Listed })
	case f.isAheadOf(l):
		f.Listing = Listing{At: l.At} // It explains no hint, so the source is asked again.
	case l.State == Idle && f.Pause == "":
		f.interrupt(e.At)
		fallthrough
	default:
		f.closeDialogs(e.At)
	}
	if f.Queued && f.worksUntold() && l.isSince(f.Changed) {
		f.beginQueuedTurn(e.At)
	}
}

// isAheadOf reports whether a turn or a dialog has just begun, and the host has yet to put that into its list.
func (f *Facts) isAheadOf(l Listing) bool {
	began := f.Changed
	for _, dialog := range f.Dialogs() {
		if dialog.Asked.After(began) {
			began = dialog.Asked
		}
	}
	return f.Working && l.State == Idle && !l.isSince(began)
}

// isSince reports whether the listing has all that happened by a moment: the host has touched its hint since, or has had the time to.
func (l Listing) isSince(m Moment) bool {
	isTouchedSince := l.Touched.After(m.Time) && l.Touched.Before(l.At.Time.Add(HookLag))
	return isTouchedSince || l.Touched.IsZero() || l.At.Sub(m) >= jitter
}

// mayStillWork reports whether a listing has just ended the turn. It may only have lagged.
func (f *Facts) mayStillWork(now Moment) bool {
	return !f.Working && f.Listing.State == Idle && f.Changed == f.Listing.At && now.Sub(f.Changed) <= jitter
}
