package hook

import (
	"bytes"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/roster"
)

// NoteUnspoken applies what a host has written to its transcript and has told no hook, such as an Esc or an API error.
// The window would otherwise count as working, or as in a dialog, for ever. It returns the roster as it then is.
func NoteUnspoken(p paths.Paths, known *roster.Roster, now time.Time) *roster.Roster {
	for _, w := range known.Windows {
		isOpen := w.Turn.Phase == roster.Working || w.Turn.Phase == roster.Dialog || w.Turn.Said == noAnswer
		if w.Transcript == "" || !isOpen {
			continue
		}
		if e := unspoken(tail(w.Transcript), w.Turn); e.Kind != "" {
			// A roster that cannot be stored is still right, and the next look tries again.
			known, _ = roster.Update(p, now, func(r *roster.Roster) { e.apply(r.Window(w.Source, w.ID, w.PID)) })
		}
	}
	return known
}

// unspoken returns the latest event in a transcript that has come since a turn's last hook, or else one with no kind.
func unspoken(transcript []byte, turn roster.Turn) (latest Event) {
	for line := range bytes.Lines(transcript) {
		record := gjson.ParseBytes(line)
		e := eventOf(record, turn)
		if e.Kind == "" {
			continue
		}
		e.At = record.Get("timestamp").Time()
		// An error can be older than the turn's last hook: that of its prompt may start late, and that of its end follows the error.
		isOwnError := e.Prompt != "" || e.Kind == TurnFailure && turn.Said == noAnswer && turn.At.Sub(e.At) < lateStart
		switch {
		case e.At.After(turn.At):
			latest = e
		case isOwnError:
			latest = e
			latest.At = turn.At
		}
	}
	return latest
}

// eventOf knows the records of each host that has EndsSilently set. No two of them use the same types.
func eventOf(record gjson.Result, turn roster.Turn) Event {
	switch record.Get("type").Str {
	case "event_msg": // Codex
		end := record.Get("payload")
		message := end.Get("error.message").Str
		if message != "" && end.Get("type").Str == "task_complete" && end.Get("turn_id").Str == turn.Prompt {
			return Event{Kind: TurnFailure, Prompt: turn.Prompt, Text: apiMessage(message)}
		}
	case "error": // Gemini CLI
		if message, found := strings.CutPrefix(record.Get("content").Str, "[API Error: "); found {
			return Event{Kind: TurnFailure, Text: apiMessage(strings.TrimSuffix(message, "]"))}
		}
	case "info":
		if record.Get("content").Str == "Request cancelled." {
			return Event{Kind: Interrupt}
		}
	case "abort": // Copilot CLI
		return Event{Kind: Interrupt}
	case "permission.completed":
		if turn.Phase == roster.Dialog {
			return Event{Kind: ToolEnd}
		}
	case "session.usage_checkpoint":
		// An Esc before the first word of an answer takes the whole prompt out of the transcript, and leaves only this.
		if strings.Contains(record.Get("data.promptCacheBreakState.#.pendingRewriteSources").Raw, `"rewind"`) {
			return Event{Kind: Interrupt}
		}
	}
	return Event{}
}
