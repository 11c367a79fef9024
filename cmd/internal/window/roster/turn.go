package roster

import (
	"cmp"
	"slices"
)

// noteTurn takes in an event that begins or ends a turn of the main agent.
func (f *Facts) noteTurn(e Event) {
	if f.isOfFormerTurn(e) {
		// The next prompt's hook has overtaken this one. If nobody typed that prompt, the question still stands.
		if e.Kind == TurnEnd && e.Asks && f.Automatic {
			f.Question = e.question(e.Turn)
		}
		return
	}
	f.Stepped = e.At
	if e.Kind == Prompt {
		f.notePrompt(e)
		return
	}
	f.enterTurn(e)
	if e.Kind == Interrupt {
		f.Pause = ""
		f.Queued = false
		f.interrupt(e.At)
		f.Changed = e.At
		return
	}
	f.Changed = e.At
	f.Working = false
	f.Pause = ""
	f.endCalls("", e.At)
	switch e.Kind {
	case Pause:
		f.Pause = cmp.Or(e.Text, "It will go on by itself.")
	case TurnFailure:
		f.Ending = Ending{Reason: Error, Said: e.Text, Turn: f.Turn, At: e.At}
	default:
		f.Ending = Ending{Reason: Finished, Said: e.Text, Turn: f.Turn, At: e.At}
		if e.Asks {
			f.Question = e.question(f.Turn)
		}
		f.Scheduled = e.Scheduled
		f.keepOnly(e.Tasks, e.At)
	}
}

func (f *Facts) isOfFormerTurn(e Event) bool {
	return e.Turn != f.Turn && slices.Contains(f.Former, e.Turn)
}

// queuedDigest is that of a turn whose prompt was queued. No hook of that prompt is still to come.
const queuedDigest = "queued"

// awaitsQueuedTurn reports whether the next turn of which a hook tells is that of a queued prompt.
func (f *Facts) awaitsQueuedTurn() bool {
	hasBegun := f.Working && f.Turn == "" && f.Digest == queuedDigest
	return f.Queued || hasBegun
}

// enterTurn notes the id of an event's turn. A prompt that was queued begins its turn with no hook.
func (f *Facts) enterTurn(e Event) {
	if e.Turn == "" || e.Turn == f.Turn {
		return
	}
	isQueued := f.awaitsQueuedTurn()
	f.Digest = ""
	if isQueued {
		f.takePersonsPrompt(e)
		f.Digest = queuedDigest
	}
	f.remember(f.Turn)
	f.Turn = e.Turn
	f.Queued = false
	f.Ending = Ending{}
	f.endCalls("", e.At)
}

// beginQueuedTurn is for a turn that only the source has seen, so that its id is not known yet.
func (f *Facts) beginQueuedTurn(at Moment) {
	f.takePersonsPrompt(Event{})
	f.remember(f.Turn)
	f.Turn = ""
	f.Digest = queuedDigest
	f.Queued = false
	f.work(at)
}

func (f *Facts) notePrompt(e Event) {
	isTyped := !e.Automatic && !slices.Contains(f.Scheduled, e.Digest)
	// The list also says idle for a moment before a queued turn begins.
	hasStayedIdle := f.isListedIdle() && e.At.Sub(f.Changed) >= jitter
	if isTyped && f.awaitsQueuedTurn() && e.Turn != f.Turn && !hasStayedIdle {
		f.enterTurn(e)
		f.work(e.At)
	}
	if !isTyped && e.Turn != f.Turn {
		f.Queued = false // The person has taken that prompt back, or it would have come first.
	}
	isKnownTurn := e.Turn != "" && e.Turn == f.Turn
	if isKnownTurn && f.Digest != "" {
		// A prompt that is typed during a turn carries that turn's id.
		f.Queued = f.Queued || e.Digest != f.Digest && !e.Automatic
		return
	}
	f.enterTurn(e)
	f.Digest = e.Digest
	f.Automatic = !isTyped
	if !f.Automatic {
		f.takePersonsPrompt(e)
		f.forgetDialogs(e.At.Add(-HookLag)) // Nobody can type a prompt while one is open.
		f.Tasks = slices.DeleteFunc(f.Tasks, func(t Task) bool { return t.Unlisted && !isKnownTurn })
	}
	// A turn that is known already has overtaken its own prompt, and may even be over.
	if !isKnownTurn {
		f.endCalls("", e.At)
		f.work(e.At)
	}
	// A task's report belongs to the work that started the task. Any other prompt begins new work.
	if !e.Automatic && !isKnownTurn {
		f.stopAwaitingCommands(e.At)
	}
}

func (f *Facts) takePersonsPrompt(e Event) {
	f.Automatic = false
	if e.Turn == "" || e.Turn != f.Question.Turn {
		f.Question = Ending{}
	}
}

// work notes that the main agent is in a turn.
func (f *Facts) work(at Moment) {
	if !f.Working {
		f.Changed = at
	}
	f.Working = true
	f.Pause = ""
	f.Ending = Ending{}
}

// interrupt ends the turn, if there is one, with all that does not run in the background.
func (f *Facts) interrupt(at Moment) {
	if !f.Working {
		return
	}
	f.Working = false
	f.Changed = at
	f.endCalls("", at)
	f.stopAwaitingCommands(at)
	for _, t := range slices.Clone(f.Tasks) {
		if t.Subagent && !t.Background && t.Ended.IsZero() {
			f.endSubagent(t.ID, at)
		}
	}
}

// takeBackInterrupt goes on with the turn, the calls and the waits that a lagging listing has ended.
func (f *Facts) takeBackInterrupt(at Moment) {
	for i, c := range f.Calls {
		if c.Ended == f.Changed {
			f.Calls[i].Ended = Moment{}
		}
	}
	for i, t := range f.Tasks {
		f.Tasks[i].Awaited = t.Awaited || t.Left == f.Changed
	}
	f.work(at)
}

func (f *Facts) addTask(t Task, at Moment) {
	f.Tasks = slices.DeleteFunc(f.Tasks, func(old Task) bool { return !old.Ended.IsZero() && at.Sub(old.Ended) > jitter })
	i := slices.IndexFunc(f.Tasks, func(old Task) bool { return old.ID == t.ID })
	switch {
	case i >= 0:
		f.Tasks[i].Text = cmp.Or(t.Text, f.Tasks[i].Text)
		// Esc has not ended it after all.
		if t.Background && !f.Tasks[i].Background && !f.Working && f.Tasks[i].Ended == f.Changed {
			f.Tasks[i].Ended = Moment{}
		}
		f.Tasks[i].Background = f.Tasks[i].Background || t.Background
	case len(f.Tasks) < MaxTasks:
		f.Tasks = append(f.Tasks, t)
	}
}

func (f *Facts) endSubagent(id string, at Moment) {
	f.addTask(Task{ID: id, Subagent: true}, at)
	for i := range f.Tasks {
		if f.Tasks[i].ID == id {
			f.Tasks[i].Ended = at
		}
	}
	f.endCalls(id, at)
}

// keepOnly takes the host's own list of the tasks that still run.
func (f *Facts) keepOnly(running []Task, at Moment) {
	f.Tasks = slices.DeleteFunc(f.Tasks, func(old Task) bool {
		i := slices.IndexFunc(running, func(t Task) bool { return t.ID == old.ID })
		// A teammate starts as a subagent, and is then listed as something else.
		return old.Ended.IsZero() && !old.Unlisted && (i < 0 || running[i].Subagent != old.Subagent)
	})
	for _, t := range running {
		f.addTask(t, at)
	}
}

// stopAwaitingCommands takes those that still run to be servers and the like, which the window does not wait for.
func (f *Facts) stopAwaitingCommands(at Moment) {
	for i, t := range f.Tasks {
		if t.Awaited && !t.Subagent {
			f.Tasks[i].Awaited = false
			f.Tasks[i].Left = at
		}
	}
}

// isListedIdle reports whether the source has said so since a turn last began or ended.
func (f *Facts) isListedIdle() bool { return f.Listing.State == Idle && f.Listing.At.After(f.Changed) }
