package hook

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/window/roster"
)

const (
	maxFormer    = 16
	maxSubagents = 200
	// lateStart is how long after an event the hook that tells of it, or of something before it, may still start.
	lateStart = 5 * time.Second
)

// apply brings a window up to date with an event, unless a later one has overtaken it.
func (e Event) apply(w *roster.Window) {
	turn := &w.Turn
	isResumed := e.Kind == SessionStart && e.Cause == "resume"
	if e.Session != "" && slices.Contains(turn.Former, e.Session) && !isResumed {
		return
	}
	// A time that is far ahead comes from a clock that has been set back since.
	isLate := e.At.Before(turn.At) && turn.At.Sub(e.At) < time.Minute
	if isNew := e.Session != "" && e.Session != turn.Session; isNew && turn.Session != "" {
		if isLate || e.Kind == SessionEnd {
			turn.Former = remember(turn.Former, e.Session)
			return
		}
		former := slices.DeleteFunc(remember(turn.Former, turn.Session), func(id string) bool { return id == e.Session })
		w.Turn, w.Subagents = roster.Turn{At: e.At, Session: e.Session, Former: former}, nil
	} else if isNew {
		turn.Session = e.Session
	}
	turn.At = cmp.Or(turn.At, e.At)
	switch {
	case e.Kind == SubagentStart || e.Kind == SubagentEnd:
		e.applyToSubagent(w)
	case isLate || turn.Phase == roster.Closed && e.Kind != SessionStart && e.Kind != Prompt:
	case e.Kind == SessionStart || e.Kind == SessionEnd:
		e.applyToSession(w)
	case e.isOfThePresentTurn(*turn):
		e.applyToTurn(w)
	}
}

// isOfThePresentTurn is false for an event of an earlier prompt, and for a prompt whose turn has already been heard of.
func (e Event) isOfThePresentTurn(turn roster.Turn) bool {
	if e.Subagent != "" {
		return e.Kind == Dialog || e.Kind == ToolEnd || e.Kind == ToolFailure
	}
	return e.Prompt == "" || !slices.Contains(turn.Former, e.Prompt) && (e.Kind != Prompt || e.Prompt != turn.Prompt)
}

func (e Event) applyToSession(w *roster.Window) {
	switch goesOn := e.Cause == "clear" || e.Cause == "resume"; {
	case e.Kind == SessionStart && w.Turn.Phase == roster.Closed:
		w.Turn.At, w.Turn.Phase = e.At, ""
	case e.Kind == SessionEnd && goesOn:
		w.Turn, w.Subagents = roster.Turn{At: e.At, Former: remember(w.Turn.Former, w.Turn.Session)}, nil
	case e.Kind == SessionEnd:
		w.Turn, w.Subagents = roster.Turn{At: e.At, Session: w.Turn.Session, Phase: roster.Closed}, nil
	}
}

func (e Event) applyToTurn(w *roster.Window) {
	turn := &w.Turn
	end := func(reason roster.Reason, said string) { turn.Reason, turn.Said, turn.Since = reason, said, e.At }
	if e.Kind == ToolEnd || e.Kind == ToolFailure {
		if turn.Phase == roster.Dialog {
			turn.At, turn.Phase = e.At, roster.Working
		}
		return
	}
	// The turn keeps its time, so that the hook that says how it ended still counts if it arrives after this one.
	if e.Kind == Idle {
		if turn.Phase == roster.Working || turn.Phase == roster.Dialog {
			turn.Phase = ""
		}
		return
	}
	if e.Prompt != "" && e.Prompt != turn.Prompt && e.Subagent == "" {
		turn.Former, turn.Prompt = remember(turn.Former, turn.Prompt), e.Prompt
	}
	// No person has been there since the question, if the turn that is now ending was an automatic one.
	isUnanswered := turn.Reason == roster.Question && turn.Phase == roster.Working
	turn.At, turn.Phase = e.At, ""
	switch e.Kind {
	case Prompt:
		turn.Phase = roster.Working
		if !e.Automatic || turn.Reason != roster.Question {
			end("", "")
		}
		maps.DeleteFunc(w.Subagents, func(_ string, s roster.Subagent) bool {
			return !s.Stopped && !s.Background && s.At.Before(e.At.Add(-lateStart))
		})
	case Dialog:
		turn.Phase = roster.Dialog
	case Interrupt:
		end("", "")
	case TurnFailure:
		end(roster.Error, short(e.Text))
	case TurnEnd:
		if len(e.Tasks) > 0 {
			turn.Phase = roster.Background
		}
		switch said, asks := lastWords(e.Text); {
		case asks:
			end(roster.Question, said)
		case isUnanswered:
		case len(e.Tasks) > 0:
			end("", "")
		default:
			end(roster.Finished, said)
		}
		e.keepOnlyRunningSubagents(w)
	}
}

func (e Event) keepOnlyRunningSubagents(w *roster.Window) {
	maps.DeleteFunc(w.Subagents, func(_ string, s roster.Subagent) bool { return !s.Stopped && !s.At.After(e.At) })
	for id, isSubagent := range e.Tasks {
		if isSubagent && !w.Subagents[id].Stopped {
			setSubagent(w, id, roster.Subagent{At: e.At, Background: true})
		}
	}
}

func (e Event) applyToSubagent(w *roster.Window) {
	known := w.Subagents[e.Subagent]
	if e.Kind == SubagentEnd || !known.Stopped || e.At.Sub(known.At) > lateStart {
		setSubagent(w, e.Subagent, roster.Subagent{At: e.At, Stopped: e.Kind == SubagentEnd, Background: known.Background})
	}
}

func setSubagent(w *roster.Window, id string, s roster.Subagent) {
	maps.DeleteFunc(w.Subagents, func(_ string, old roster.Subagent) bool {
		return old.Stopped && (s.At.Sub(old.At) > time.Minute || len(w.Subagents) >= maxSubagents)
	})
	if w.Subagents == nil {
		w.Subagents = map[string]roster.Subagent{}
	}
	if _, known := w.Subagents[id]; known || len(w.Subagents) < maxSubagents {
		w.Subagents[id] = s
	}
}

func remember(ids []string, id string) []string {
	if id != "" {
		ids = append(ids, id)
	}
	return ids[max(len(ids)-maxFormer, 0):]
}
