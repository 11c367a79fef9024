package hook

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/words"
	"github.com/topicline/topicline/internal/files"
)

// These are Claude Code's own names for its agents' dialogs.
const (
	permissionPrompt = "permission prompt"
	InputNeeded      = "input needed"
)

func claude() Dialect {
	return Dialect{
		Source: config.ClaudeCode,
		Events: usualEvents(
			Subscription{Name: "PostToolUseFailure", Kind: roster.ToolEnd},
			Subscription{Name: "StopFailure", Kind: roster.TurnFailure},
			Subscription{Name: "PreToolUse", Kind: roster.ToolStart},
			Subscription{Name: "Notification", Matcher: strings.Join(claudeNotices, "|"), Kind: roster.Dialog},
		),
		window: claudeWindow, refine: refineClaude, record: claudeRecord, beganUntold: beganWithShellCommand,
	}
}

var claudeNotices = []string{
	"elicitation_dialog", "elicitation_url_dialog", "quota_auto_resume_fired", "quota_auto_resume_stale", "quota_auto_resume_disabled",
}

// claudeWindow goes by the process, whose id outlasts /clear.
func claudeWindow(*roster.Roster, string, Input) (id string, pid int) {
	number, _ := strconv.ParseInt(os.Getenv("CLAUDE_PID"), 10, 32)
	return byProcess(int(number))
}

func refineClaude(in *Input, f fields, profile string) bool {
	if f.text("hook_event_name") == "Notification" {
		return refineClaudeNotice(in, f)
	}
	switch in.Kind {
	case roster.Prompt:
		in.Automatic = strings.HasPrefix(strings.TrimSpace(f.text("prompt")), "<task-notification>")
		if in.Automatic {
			in.Run = in.backgroundRun(f.text("prompt"))
		}
	case roster.ToolStart, roster.Dialog, roster.ToolEnd:
		refineClaudeTool(in, f)
	case roster.TurnEnd:
		in.Tasks = claudeTasks(f["background_tasks"])
		in.Scheduled = scheduled(f["session_crons"])
	case roster.TurnFailure:
		if f.text("error") == "rate_limit" && resumesByItself(in.Text, profile) {
			in.Kind = roster.Pause
		}
	}
	return true
}

func refineClaudeNotice(in *Input, f fields) bool {
	in.Text = words.Short(f.text("message"))
	switch notice := f.text("notification_type"); notice {
	case "quota_auto_resume_fired":
		in.Event = roster.Event{Kind: roster.Prompt, At: in.At, Session: in.Session, Automatic: true}
	case "quota_auto_resume_stale", "quota_auto_resume_disabled":
		in.Kind = roster.TurnFailure
	default:
		in.Asks = true
		in.WaitingFor = InputNeeded
		return slices.Contains(claudeNotices, notice)
	}
	return true
}

func refineClaudeTool(in *Input, f fields) {
	input, response := f["tool_input"], f["tool_response"]
	if in.Kind == roster.Dialog {
		in.WaitingFor = permissionPrompt
	}
	switch in.Tool {
	case "AskUserQuestion":
		in.Text = firstQuestion(input)
		// The tool is nothing but a dialog, whatever the permissions are.
		if in.Kind != roster.ToolEnd {
			in.Kind = roster.Dialog
			in.Asks = true
			in.WaitingFor = InputNeeded
		}
	case "ExitPlanMode":
		in.Tool = "Plan"
		in.Text = "a plan is ready for your approval"
	case "Bash", "PowerShell":
		if in.Kind == roster.ToolStart {
			in.Folder = in.Cwd
		}
		if in.Kind == roster.ToolEnd {
			in.Run = claudeRun(f)
		}
	}
	if id := response.Get("backgroundTaskId").Str; id != "" {
		in.Tasks = []roster.Task{{ID: shortID(id), Text: in.Text, Background: true, Awaited: !neverEnds(input)}}
	} else if id := response.Get("agentId").Str; id != "" && response.Get("isAsync").Bool() {
		in.Tasks = []roster.Task{{ID: shortID(id), Text: in.Text, Background: true, Awaited: true, Subagent: true}}
	}
}

const maxOutputBytes = 8 * files.MiB

func claudeRun(f fields) checks.Run {
	input, response := f["tool_input"], f["tool_response"]
	run := checks.Run{Command: input.Get("command").Str, Status: checks.Unknown, PowerShell: f.text("tool_name") == "PowerShell"}
	run.Unfinished = input.Get("run_in_background").Bool() || f["is_interrupt"].Bool() || response.Get("interrupted").Bool() ||
		response.Get("backgroundTaskId").Str != ""
	if f.text("hook_event_name") == "PostToolUseFailure" {
		run.Output = f.text("error")
		head, output, _ := strings.Cut(run.Output, "\n")
		if code, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(head), "Exit code ")); err == nil && code > 0 && !run.Unfinished {
			run.Status = code
			run.Output = output
		}
		return run
	}
	stdout := response.Get("stdout").Str
	// A hook gets only the start of a long output, and a runner's verdict is at its end.
	if whole, err := files.ReadStored(response.Get("persistedOutputPath").Str, maxOutputBytes); err == nil {
		stdout = string(whole)
	}
	run.Output = strings.Trim(stdout+"\n"+response.Get("stderr").Str, "\n")
	// Claude Code also calls it a success when grep or diff exits with 1.
	if !run.Unfinished && response.Get("returnCodeInterpretation").Str == "" {
		run.Status = 0
	}
	return run
}

func claudeTasks(list gjson.Result) (tasks []roster.Task) {
	list.ForEach(func(_, task gjson.Result) bool {
		state, kind := task.Get("status").Str, task.Get("type").Str
		if !task.IsObject() || state != "" && state != "running" && state != "pending" {
			return true
		}
		command := task.Get("command").Str
		t := roster.Task{ID: shortID(task.Get("id").Str), Subagent: kind == "subagent", Background: true}
		t.Text = words.Short(cmp.Or(command, task.Get("description").Str))
		// A teammate is listed as running for as long as it exists, also while it is idle.
		t.Awaited = !strings.Contains(kind, "teammate") && !neverEnds(task)
		tasks = append(tasks, t)
		return len(tasks) < roster.MaxTasks
	})
	return tasks
}

// resumesByItself reports whether Claude Code waits for a usage limit to end. No hook says so. It does if the limit ends within a day,
// when its message has a time of day and no date, unless the person has turned that off. If it gives up, a notification tells.
func resumesByItself(message, profile string) bool {
	_, when, found := strings.Cut(message, "resets ")
	when = strings.TrimPrefix(when, "at ")
	if !found || when == "" || when[0] < '0' || when[0] > '9' {
		return false
	}
	settings, _ := files.ReadStored(filepath.Join(profile, "settings.json"), files.MiB)
	return gjson.GetBytes(settings, "autoContinueAtUsageLimit").Type != gjson.False
}

// claudeRecord finds Esc, of which no hook tells.
// The list of windows does, but some people have none, and a background shell hides it there.
func claudeRecord(record gjson.Result, f roster.Facts) roster.Event {
	content := record.Get("message.content")
	text := cmp.Or(content.Str, content.Get(`#(type=="text").text`).Str)
	if record.Get("type").Str != "user" || record.Get("isSidechain").Bool() || !strings.HasPrefix(text, "[Request interrupted by user") {
		return roster.Event{}
	}
	switch turn := record.Get("promptId").Str; {
	case turn == "" || f.Turn == "":
		return written(roster.Interrupt, record)
	case turn == f.Turn:
		return roster.Event{Kind: roster.Interrupt, Turn: turn, At: roster.Moment{Time: record.Get("timestamp").Time()}}
	default:
		return roster.Event{}
	}
}

// beganWithShellCommand finds a command that the person has run with "!". The agent answers that like a prompt, but no hook tells of it.
func beganWithShellCommand(transcript []byte, turn string) bool {
	for line := range bytes.Lines(transcript) {
		record := gjson.ParseBytes(line)
		if record.Get("promptId").Str == turn && strings.HasPrefix(record.Get("message.content").Str, "<bash-") {
			return true
		}
	}
	return false
}
