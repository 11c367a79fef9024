package hook

import (
	"bytes"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/words"
)

func copilot() Dialect {
	return Dialect{
		Source: "copilot",
		Events: []Subscription{
			{Name: "sessionStart", Kind: roster.SessionStart}, {Name: "sessionEnd", Kind: roster.SessionEnd},
			{Name: "userPromptSubmitted", Kind: roster.Prompt}, {Name: "agentStop", Kind: roster.TurnEnd},
			{Name: "notification", Kind: roster.Dialog}, {Name: "postToolUse", Kind: roster.ToolEnd},
			{Name: "errorOccurred", Kind: roster.TurnFailure},
		},
		window: starter, refine: refineCopilot, record: copilotRecord,
	}
}

func refineCopilot(in *Input, f fields, profile string) bool {
	if filepath.IsLocal(in.Session) {
		in.Transcript = filepath.Join(profile, "session-state", in.Session, "events.jsonl")
	}
	switch in.Kind {
	case roster.Dialog:
		notice := f.text("notification_type")
		return strings.Contains(notice, "permission") || strings.Contains(notice, "elicitation")
	case roster.TurnEnd:
		in.Text, in.Asks = words.Read(lastMessageIn(f.text("transcriptPath")))
	case roster.TurnFailure:
		in.Text = apiMessage(f["error"].Get("message").Str)
		return f.text("errorContext") == "model_call"
	}
	return true
}

// lastMessageIn returns what the agent said last, which only the transcript has. Copilot CLI writes
// that file a moment late, so this waits, briefly, for the record of the very hook that is running.
func lastMessageIn(transcript string) string {
	for try := 0; try < 30 && transcript != ""; try++ {
		if text, isWhole := lastMessage(tail(transcript)); isWhole {
			return text
		}
		time.Sleep(10 * time.Millisecond)
	}
	return ""
}

func lastMessage(events []byte) (text string, isWhole bool) {
	for line := range bytes.Lines(events) {
		switch event := gjson.ParseBytes(line); event.Get("type").Str {
		case "assistant.message":
			text = event.Get("data.content").Str
		case "hook.start":
			isWhole = event.Get("data.hookType").Str == "agentStop"
		case "hook.end", "user.message":
			isWhole = false
		}
	}
	return text, isWhole
}

func copilotRecord(record gjson.Result, f roster.Facts) roster.Event {
	switch record.Get("type").Str {
	case "abort":
		return written(roster.Interrupt, record)
	case "permission.completed":
		if len(f.Dialogs()) > 0 {
			return written(roster.DialogEnd, record)
		}
	case "session.usage_checkpoint":
		// An Esc before the first word of an answer takes the whole prompt out of the transcript, and leaves only this.
		if strings.Contains(record.Get("data.promptCacheBreakState.#.pendingRewriteSources").Raw, `"rewind"`) {
			return written(roster.Interrupt, record)
		}
	}
	return roster.Event{}
}
