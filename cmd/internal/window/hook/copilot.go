package hook

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/words"
)

// Copilot CLI tells its hooks little. Only its transcript has the last message, whose a dialog is, its answer, Esc, and a final error.
func copilot() Dialect {
	return Dialect{
		Source: "copilot",
		Events: []Subscription{
			{Name: "sessionStart", Kind: roster.SessionStart}, {Name: "sessionEnd", Kind: roster.SessionEnd},
			{Name: "userPromptSubmitted", Kind: roster.Prompt}, {Name: "agentStop", Kind: roster.TurnEnd},
			{Name: "preToolUse", Kind: roster.ToolStart}, {Name: "notification", Kind: roster.Dialog},
			{Name: "postToolUse", Kind: roster.ToolEnd}, {Name: "postToolUseFailure", Kind: roster.ToolEnd},
			{Name: "subagentStart", Kind: roster.SubagentStart}, {Name: "subagentStop", Kind: roster.SubagentEnd},
			{Name: "errorOccurred", Kind: roster.TurnFailure},
		},
		window: starter, refine: refineCopilot, record: copilotRecord,
	}
}

func refineCopilot(in *Input, f fields, profile string) bool {
	// A subagent's events have its own id in place of the session's.
	if in.Agent = f.id("agentId"); in.Agent != "" {
		in.Session = ""
	}
	if filepath.IsLocal(in.Session) {
		in.Transcript = filepath.Join(profile, "session-state", in.Session, "events.jsonl")
	}
	switch in.Kind {
	case roster.ToolStart, roster.ToolEnd:
		refineCopilotTool(in, f)
	case roster.Dialog:
		return refineCopilotDialog(in, f)
	case roster.TurnEnd:
		if in.Agent == "" {
			in.readClosing(in.lastCopilotMessage(f.text("transcriptPath")))
		}
	case roster.SubagentStart:
		in.Unlisted = true
	case roster.TurnFailure:
		in.Text = apiMessage(f["error"].Get("message").Str)
		// It also calls an error recoverable when it is about to give up. The transcript tells if it does.
		if f["recoverable"].Bool() {
			in.Kind = roster.Life
		}
		return f.text("errorContext") == "model_call"
	}
	return true
}

func refineCopilotTool(in *Input, f fields) {
	args := f["toolArgs"]
	if args.Type == gjson.String {
		args = gjson.Parse(args.Str)
	}
	in.Tool = words.Short(f.id("toolName"))
	in.Text = subjectOf(args, in.Cwd)
	isShell := in.Tool == "bash" || in.Tool == "powershell"
	switch {
	case in.Tool == "ask_user":
		in.Text = words.Short(cmp.Or(args.Get("question").Str, args.Get("message").Str))
	case isShell && in.Kind == roster.ToolEnd:
		in.Run = copilotRun(args.Get("command").Str, f["toolResult"].Get("textResultForLlm").Str)
		in.Run.PowerShell = in.Tool == "powershell"
	}
}

// copilotRun reads a result whose last line is like "<shellId: 2 completed with exit code 1>".
func copilotRun(command, result string) checks.Run {
	start := strings.LastIndexByte(result, '\n') + 1
	_, code, _ := strings.Cut(result[start:], " with exit code ")
	status, err := strconv.Atoi(strings.TrimSuffix(code, ">"))
	if err != nil || !strings.HasPrefix(result[start:], "<") {
		return checks.Run{Command: command, Output: result, Status: checks.Unknown, Unfinished: true}
	}
	return checks.Run{Command: command, Output: result[:start], Status: status}
}

func refineCopilotDialog(in *Input, f fields) bool {
	notice := f.text("notification_type")
	if strings.Contains(notice, "elicitation") {
		in.Asks = true // Its words are those of the latest tool call.
		return true
	}
	if !strings.Contains(notice, "permission") {
		return false
	}
	in.Text = words.Short(f.text("message"))
	var request gjson.Result
	in.awaitRecord(in.Transcript, func(end []byte) bool {
		request = openRequest(end, f["timestamp"].Int())
		return request.Exists()
	})
	// With the request's id the dialog is a call of its own, which only its answer ends. Without, it ends with any tool.
	if in.Call = shortID(request.Get("data.requestId").Str); in.Call != "" {
		in.Agent = shortID(request.Get("agentId").Str)
		in.Tool, in.Text, _ = strings.Cut(in.Text, ": ")
	}
	return true
}

// openRequest returns the last request for permission up to a time in milliseconds, unless it was answered by then.
func openRequest(transcript []byte, until int64) (request gjson.Result) {
	for line := range bytes.Lines(transcript) {
		record := gjson.ParseBytes(line)
		kind := record.Get("type").Str
		switch {
		case !strings.HasPrefix(kind, "permission.") || record.Get("timestamp").Time().UnixMilli() > until:
		case kind == "permission.requested":
			request = record
		case record.Get("data.requestId").Str == request.Get("data.requestId").Str:
			request = gjson.Result{}
		}
	}
	return request
}

// lastCopilotMessage returns what the main agent said last.
// That is whole once the transcript has the record of the very hook that is running.
func (in *Input) lastCopilotMessage(transcript string) (text string) {
	isWhole := in.awaitRecord(transcript, func(end []byte) (isWhole bool) {
		for line := range bytes.Lines(end) {
			record := gjson.ParseBytes(line)
			if record.Get("agentId").Exists() {
				continue
			}
			switch record.Get("type").Str {
			case "assistant.message":
				text = record.Get("data.content").Str
				isWhole = false
			case "hook.start":
				isWhole = isWhole || record.Get("data.hookType").Str == "agentStop"
			case "user.message":
				isWhole = false
			case "hook.end":
				isWhole = isWhole && record.Get("data.hookType").Str != "agentStop"
			}
		}
		return isWhole
	})
	if !isWhole {
		return ""
	}
	return text
}

func copilotRecord(record gjson.Result, f roster.Facts) roster.Event {
	kind, data := record.Get("type").Str, record.Get("data")
	if kind == "permission.completed" {
		id := data.Get("requestId").Str
		i := slices.IndexFunc(f.Dialogs(), func(c roster.Call) bool {
			if c.ID == "" {
				return c.Reason == roster.Permission && record.Get("timestamp").Time().After(c.Asked.Time)
			}
			return c.ID == id
		})
		// The record of Esc comes before that of the dialog which it has cancelled, and is the one that matters.
		isAborted := data.Get("result.kind").Str == "cancelled" && f.Working
		if i < 0 || isAborted {
			return roster.Event{}
		}
		dialog := f.Dialogs()[i]
		return roster.Event{Kind: roster.ToolEnd, Call: dialog.ID, Agent: dialog.Agent, Tool: dialog.Tool, Text: dialog.Text}
	}
	switch {
	case record.Get("agentId").Exists():
	case kind == "abort":
		return written(roster.Interrupt, record)
	case kind == "session.error":
		e := written(roster.TurnFailure, record)
		e.Text = apiMessage(data.Get("message").Str)
		return e
	// An Esc before the first word of an answer takes the whole prompt out of the transcript, and leaves only this.
	case kind == "session.usage_checkpoint" && strings.Contains(data.Get("promptCacheBreakState.#.pendingRewriteSources").Raw, `"rewind"`):
		return written(roster.Interrupt, record)
	}
	return roster.Event{}
}
