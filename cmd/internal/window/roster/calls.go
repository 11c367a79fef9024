package roster

import (
	"cmp"
	"slices"
)

const maxCalls = 32

// A Call is one agent's use of one tool. A dialog is a fact of the call that has opened it.
type Call struct {
	Agent  string `json:"agent,omitempty"`
	ID     string `json:"id,omitempty"`
	Tool   string `json:"tool,omitempty"`
	Text   string `json:"text,omitempty"`
	Whole  string `json:"whole,omitempty"`
	Folder string `json:"folder,omitempty"`
	// Reason and WaitingFor are those of its dialog, which opened at Asked and closed at Answered.
	Reason     Reason `json:"reason,omitempty"`
	WaitingFor string `json:"waiting_for,omitempty"`
	Asked      Moment `json:"asked,omitzero"`
	Answered   Moment `json:"answered,omitzero"`
	// Listed is set for a dialog of which only a source has told.
	Listed bool `json:"listed,omitempty"`
	// Ended is kept for a moment, because the hook that tells of its start may come later.
	Ended Moment `json:"ended,omitzero"`
}

func (c Call) isAsking() bool { return !c.Asked.IsZero() && c.Answered.IsZero() && c.Ended.IsZero() }

// mayStillAsk reports whether a listing has closed its dialog so soon that the listing may only have lagged.
func (c Call) mayStillAsk() bool {
	return !c.Answered.IsZero() && c.Ended.IsZero() && c.Answered.Sub(c.Asked) < jitter
}

// mayBeHeldBack reports whether its dialog only seems to have closed. Claude Code shows none while the person types,
// and no hook tells when it does.
func (c Call) mayBeHeldBack() bool {
	return c.Reason != "" && c.Ended.IsZero() && !c.isAsking() && !c.Listed
}

// words are the tool with its command or file. A question speaks for itself.
func (c Call) words() string {
	if c.Tool == "" || c.Text == "" || c.Reason == Question {
		return cmp.Or(c.Text, c.Tool)
	}
	return c.Tool + ": " + c.Text
}

// isOf reports whether an event can be about this call. Many hosts give a dialog no id, and some do not even name its tool.
func (c Call) isOf(e Event) bool {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	if c.ID != "" && e.Call != "" {
		return c.ID == e.Call
	}
	isSameTool := c.Tool == "" || e.Tool == "" || c.Tool == e.Tool && agree(c.Text, e.Text)
	return c.Agent == e.Agent && isSameTool && c.Ended.IsZero()
}

func (f *Facts) noteTool(e Event) {
	if e.Agent == "" {
		if f.isOfFormerTurn(e) {
			return
		}
		if isNewTurn := e.Turn != "" && e.Turn != f.Turn; isNewTurn || f.mayStillWork(e.At) {
			f.enterTurn(e)
			f.work(e.At)
		}
		f.Stepped = e.At
	}
	switch e.Kind {
	case ToolStart:
		f.startCall(e)
	case Dialog:
		f.openDialog(e)
	case DialogEnd:
		f.allowCall(e)
	default:
		f.endCall(e)
	}
}

func (f *Facts) callsOf(e Event) (calls []*Call) {
	for i, c := range f.Calls {
		if c.isOf(e) {
			calls = append(calls, &f.Calls[i])
		}
	}
	return calls
}

func (f *Facts) addCall(e Event) *Call {
	f.Calls = slices.DeleteFunc(f.Calls, func(c Call) bool { return !c.Ended.IsZero() && e.At.Sub(c.Ended) > jitter })
	if len(f.Calls) >= maxCalls {
		oldest := max(slices.IndexFunc(f.Calls, func(c Call) bool { return !c.isAsking() }), 0)
		f.Calls = slices.Delete(f.Calls, oldest, oldest+1)
	}
	f.Calls = append(f.Calls, Call{Agent: e.Agent, ID: e.Call, Tool: e.Tool, Text: e.Text, Folder: e.Folder})
	return &f.Calls[len(f.Calls)-1]
}

func (f *Facts) startCall(e Event) {
	// The hook of its dialog or of its end can start first.
	for _, c := range f.callsOf(e) {
		isOwnDialog := c.isAsking() && c.Tool == e.Tool && e.At.Sub(c.Asked) < jitter
		if c.ID != "" && c.ID == e.Call || isOwnDialog {
			c.ID = cmp.Or(c.ID, e.Call)
			c.Folder = e.Folder
			return
		}
	}
	f.addCall(e)
	if e.Agent == "" {
		f.work(e.At)
	}
}

func (f *Facts) openDialog(e Event) {
	hasEnded := func(t Task) bool { return t.ID == e.Agent && !t.Ended.IsZero() && e.At.Sub(t.Ended) < jitter }
	if slices.ContainsFunc(f.Tasks, hasEnded) {
		return
	}
	f.Calls = slices.DeleteFunc(f.Calls, func(c Call) bool { return c.Listed })
	var call *Call
	if calls := f.callsOf(e); len(calls) > 0 {
		call = calls[len(calls)-1]
	} else {
		call = f.addCall(e)
	}
	if call.isAsking() || !call.Ended.IsZero() {
		return
	}
	call.Reason = Permission
	if e.Asks {
		call.Reason = Question
	}
	call.Text = cmp.Or(e.Text, call.Text)
	call.Whole = e.Whole
	call.WaitingFor = e.WaitingFor
	call.Asked = e.At
	call.Answered = Moment{}
	if e.Agent == "" {
		f.work(e.At)
	}
}

func (f *Facts) allowCall(e Event) {
	calls := f.callsOf(e)
	if len(calls) == 0 && !e.Inferred {
		f.startCall(e)
	}
	for _, c := range calls {
		c.Answered = e.At
	}
}

func (f *Facts) endCall(e Event) {
	calls := f.callsOf(e)
	if !slices.ContainsFunc(calls, func(c *Call) bool { return !c.Listed }) {
		f.addCall(e)
		calls = f.callsOf(e)
	}
	for _, c := range calls {
		c.Ended = cmp.Or(c.Ended, e.At)
		c.Tool = cmp.Or(c.Tool, e.Tool)
	}
	// Nobody waits for a command whose turn Esc has ended.
	isAbandoned := e.Agent == "" && !f.Working && e.Turn != ""
	for _, t := range e.Tasks {
		t.Awaited = t.Awaited && (t.Subagent || !isAbandoned)
		f.addTask(t, e.At)
	}
	if e.Agent == "" && f.Working {
		f.Queued = false // The host hands a queued prompt to the agent with a tool's result.
	}
}

func (f *Facts) endCalls(agent string, at Moment) {
	for i, c := range f.Calls {
		if c.Agent == agent {
			f.Calls[i].Ended = cmp.Or(c.Ended, at)
		}
	}
}

// forgetDialogs closes for good those that had opened by a moment.
func (f *Facts) forgetDialogs(by Moment) {
	for i, c := range f.Calls {
		if !c.Asked.After(by) {
			f.Calls[i].Asked = Moment{}
		}
	}
}

// closeDialogs takes a source's word that none is open.
func (f *Facts) closeDialogs(at Moment) {
	for i, c := range f.Calls {
		if c.isAsking() || c.mayStillAsk() {
			f.Calls[i].Answered = at
		}
	}
}

// confirmDialog takes a source's word that a dialog is open.
func (f *Facts) confirmDialog(l Listing) {
	for i, c := range f.Calls {
		if c.mayStillAsk() {
			f.Calls[i].Answered = Moment{}
		}
	}
	// A host also calls a background session blocked if its turn has ended with a question.
	isExplained := l.State != Waiting && f.Question.Reason != ""
	if !isExplained && !slices.ContainsFunc(f.Calls, Call.isAsking) {
		listed := Call{Reason: l.Reason, WaitingFor: l.WaitingFor, Asked: Moment{l.Since.Time, l.At.Awake}, Listed: true}
		for _, c := range f.Calls {
			if c.mayBeHeldBack() && c.Reason == l.Reason {
				listed.Agent = c.Agent
				listed.ID = c.ID
				listed.Text = c.words()
				listed.Whole = c.Whole
			}
		}
		*f.addCall(Event{At: l.At}) = listed
	}
}

// Dialogs returns those that are open, the oldest first.
func (f Facts) Dialogs() []Call {
	open := slices.DeleteFunc(slices.Clone(f.Calls), func(c Call) bool { return !c.isAsking() })
	slices.SortStableFunc(open, func(a, b Call) int { return cmp.Compare(a.Asked.Awake, b.Asked.Awake) })
	return open
}

// StartFolder is where a shell command began, if a hook has told.
func (f Facts) StartFolder(call string) string {
	if i := slices.IndexFunc(f.Calls, func(c Call) bool { return c.ID == call }); i >= 0 && call != "" {
		return f.Calls[i].Folder
	}
	return ""
}
