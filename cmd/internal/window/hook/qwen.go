package hook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/proc"
)

func qwen() Dialect {
	return Dialect{
		Source: "qwen",
		Events: usualEvents(
			// It comes after a tool's dialog, and so tells of the approval.
			Subscription{Name: "PreToolUse", Kind: roster.DialogEnd},
			Subscription{Name: "PostToolUseFailure", Kind: roster.ToolEnd},
			Subscription{Name: "StopFailure", Kind: roster.TurnFailure},
			// It follows every turn, and is all that tells of Esc.
			Subscription{Name: "Notification", Matcher: "idle_prompt", Kind: roster.Interrupt},
		),
		window: qwenWindow, refine: refineQwen,
	}
}

// qwenWindow looks for the session's window among the ancestors, because Qwen Code runs some hooks through a helper process.
func qwenWindow(r *roster.Roster, source string, in Input) (id string, pid int) {
	for _, a := range proc.Ancestors(proc.Parent()) {
		holdsSession := func(rec *roster.Record) bool {
			return rec.Source == source && rec.PID == a.PID && rec.Facts().Session == in.Session
		}
		if in.Session != "" && slices.ContainsFunc(r.Records, holdsSession) {
			return byProcess(a.PID)
		}
	}
	return starter(r, source, in)
}

func refineQwen(in *Input, f fields, _ string) bool {
	// Its ids of prompts can be those of an earlier turn, or come again. The stamps on its events give their order.
	in.Turn = ""
	switch in.Kind {
	case roster.Prompt:
		prompt := strings.TrimSpace(f.text("prompt"))
		in.Automatic = strings.HasPrefix(prompt, "<task-notification>")
		// Each batch of tools' results goes to the model as a prompt with no text.
		if prompt == "" {
			in.Kind = roster.Life
		}
	case roster.Dialog, roster.DialogEnd, roster.ToolEnd:
		refineQwenTool(in, f)
	case roster.SubagentEnd:
		in.Automatic = true
	case roster.TurnEnd:
		in.Tasks = runningSubagents(f["background_tasks"])
		in.Scheduled = scheduled(f["crons"])
	case roster.TurnFailure:
		in.Text = apiMessage(f.text("error_details", "last_assistant_message", "error"))
	case roster.Interrupt:
		in.Agent = "" // After a turn that a subagent's report has begun, the notice has that subagent's id.
		return f.text("notification_type") == "idle_prompt"
	}
	return true
}

func refineQwenTool(in *Input, f fields) {
	input := f["tool_input"]
	switch in.Tool {
	case "ask_user_question":
		in.Text = firstQuestion(input)
		in.Asks = true
	case "agent":
		_, rest, _ := strings.Cut(f["tool_response"].Get("llmContent").Str, "Background agent launched successfully.\ntask_id: ")
		if id, _, _ := strings.Cut(rest, " "); id != "" {
			in.Tasks = []roster.Task{{ID: shortID(id), Text: in.Text, Subagent: true, Background: true, Awaited: true}}
		}
	case "run_shell_command":
		in.Tool = "Shell"
		if in.Kind == roster.ToolEnd {
			report := cmp.Or(f["tool_response"].Get("llmContent").Str, f.text("error"))
			in.Run = reportedRun(input.Get("command").Str, report, within(in.Cwd, input.Get("directory").Str))
		}
	}
}
