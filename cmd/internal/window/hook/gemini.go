package hook

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/words"
)

func gemini() Dialect {
	return Dialect{
		Source: "gemini",
		Events: []Subscription{
			{Name: "SessionStart", Kind: roster.SessionStart}, {Name: "SessionEnd", Kind: roster.SessionEnd},
			{Name: "BeforeAgent", Kind: roster.Prompt}, {Name: "AfterAgent", Kind: roster.TurnEnd},
			{Name: "Notification", Kind: roster.Dialog}, {Name: "AfterTool", Kind: roster.ToolEnd},
		},
		window: starter, refine: refineGemini, record: geminiRecord,
	}
}

func refineGemini(in *Input, f fields, _ string) bool {
	switch response := f.text("prompt_response"); {
	case in.Kind == roster.Dialog:
		return f.text("notification_type") == "ToolPermission"
	case in.Kind == roster.TurnEnd && response == "[no response text]":
		// This is all that a hook is told of an API error.
		in.Kind = roster.TurnFailure
		in.Text = noAnswer
	case in.Kind == roster.TurnEnd:
		in.Text, in.Asks = words.Read(response)
	}
	return true
}

func geminiRecord(record gjson.Result, f roster.Facts) roster.Event {
	kind, content := record.Get("type").Str, record.Get("content").Str
	if kind == "info" && content == "Request cancelled." {
		return written(roster.Interrupt, record)
	}
	message, isAPIError := strings.CutPrefix(content, "[API Error: ")
	if kind != "error" || !isAPIError {
		return roster.Event{}
	}
	e := written(roster.TurnFailure, record)
	e.Text = apiMessage(strings.TrimSuffix(message, "]"))
	// The hook of the turn's end follows the error whose words it lacks.
	if f.Ending.Said == noAnswer && f.Ending.At.Time.Sub(e.At.Time) < 5*time.Second {
		e.At = roster.Moment{}
	}
	return e
}
