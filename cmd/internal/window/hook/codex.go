package hook

import (
	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/roster"
)

func codex() Dialect {
	return Dialect{
		Source: "codex", Events: usualEvents(Subscription{Name: "Interrupt", Kind: roster.Interrupt}),
		window: starter, record: codexRecord,
	}
}

// codexRecord finds the error that has ended the present turn, of which no hook tells.
func codexRecord(record gjson.Result, f roster.Facts) roster.Event {
	end := record.Get("payload")
	message := end.Get("error.message").Str
	if record.Get("type").Str == "event_msg" && message != "" && end.Get("type").Str == "task_complete" && end.Get("turn_id").Str == f.Turn {
		return roster.Event{Kind: roster.TurnFailure, Text: apiMessage(message)}
	}
	return roster.Event{}
}
