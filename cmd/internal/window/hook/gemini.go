package hook

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/words"
)

// Gemini CLI gives a tool call no id, and does not tell its subagents' calls from its own. No hook tells that a dialog was approved.
func gemini() Dialect {
	return Dialect{
		Source: "gemini",
		Events: []Subscription{
			{Name: "SessionStart", Kind: roster.SessionStart}, {Name: "SessionEnd", Kind: roster.SessionEnd},
			{Name: "BeforeAgent", Kind: roster.Prompt}, {Name: "AfterAgent", Kind: roster.TurnEnd},
			{Name: "BeforeTool", Kind: roster.ToolStart}, {Name: "AfterTool", Kind: roster.ToolEnd},
			{Name: "Notification", Kind: roster.Dialog},
		},
		window: starter, refine: refineGemini, record: geminiRecord,
	}
}

func refineGemini(in *Input, f fields, _ string) bool {
	switch response := f.text("prompt_response"); {
	case in.Kind == roster.Dialog:
		refineGeminiDialog(in, f["details"])
		return f.text("notification_type") == "ToolPermission"
	case in.Kind == roster.ToolStart || in.Kind == roster.ToolEnd:
		refineGeminiTool(in, f)
	case in.Kind == roster.TurnEnd && response == "[no response text]":
		// This is all that a hook is told of an API error.
		in.Kind = roster.TurnFailure
		in.Text = noAnswer
	case in.Kind == roster.TurnEnd:
		in.readClosing(response)
	}
	return true
}

// refineGeminiTool names a tool as its dialog does, which is all that ties the two together.
func refineGeminiTool(in *Input, f fields) {
	input := f["tool_input"]
	switch in.Tool {
	case "run_shell_command":
		in.Tool = "Shell"
		if in.Kind == roster.ToolEnd {
			report := strings.TrimPrefix(f["tool_response"].Get("llmContent").Str, "<untrusted_context>\n")
			report = strings.TrimSuffix(report, "\n</untrusted_context>")
			in.Run = reportedRun(input.Get("command").Str, report, within(in.Cwd, input.Get("dir_path").Str))
		}
	case "replace", "write_file":
		in.Tool = "Edit"
	case "ask_user":
		in.Text = firstQuestion(input)
	}
}

// refineGeminiDialog leaves a dialog of any other type to the latest tool call.
func refineGeminiDialog(in *Input, details gjson.Result) {
	switch details.Get("type").Str {
	case "exec":
		in.Tool = "Shell"
		in.Text = words.Short(details.Get("command").Str)
	case "edit":
		in.Tool = "Edit"
		in.Text = shortFile(details.Get("filePath").Str, in.Cwd)
	case "ask_user":
		in.Tool = "ask_user"
		in.Asks = true
	}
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
	isLatest := !f.Changed.After(f.Ending.At)
	if f.Ending.Said == noAnswer && isLatest && f.Ending.At.Time.Sub(e.At.Time) < 5*time.Second {
		e.At = roster.Moment{}
	}
	return e
}
