package hook

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/internal/jsontext"
)

// A Kind is what a hook tells of, whatever its host calls that.
type Kind string

// The kinds of event.
const (
	SessionStart Kind = "session start"
	SessionEnd   Kind = "session end"
	Prompt       Kind = "prompt"
	Dialog       Kind = "dialog"
	ToolEnd      Kind = "tool end"
	ToolFailure  Kind = "tool failure"
	TurnEnd      Kind = "turn end"
	TurnFailure  Kind = "turn failure"
	Interrupt    Kind = "interrupt"
	// Idle is a host's notice that it waits for a prompt, which follows the end of any turn.
	Idle          Kind = "idle"
	SubagentStart Kind = "subagent start"
	SubagentEnd   Kind = "subagent end"
)

// An Event is one call of a hook.
type Event struct {
	Kind Kind
	// At is when the hook's process started. Hooks run side by side, so they can arrive in any order.
	At time.Time
	// Session, Prompt and Subagent are the host's ids, where it gives them.
	Session, Prompt, Subagent string
	Folder                    string
	// Cause is how a session started or ended, such as "clear".
	Cause string
	// Text is the turn's last message, or the error.
	Text string
	// Automatic marks a prompt that no person typed, such as the report of a background task.
	Automatic bool
	// Tasks are the ids of the background tasks that still run, each with whether it is a subagent.
	Tasks map[string]bool
	// Transcript is as in roster.Window.
	Transcript string
	// Command is the shell command that a tool ran, if it ran one.
	Command checks.Run
}

// A Dialect is how one host speaks to its hooks. All of them borrow the field names of Claude Code.
type Dialect struct {
	// Source is the name under which its windows are listed.
	Source string
	// Events has a row for each hook to install.
	Events []Subscription
	// PID is the variable that has the window's process id. Without one, the window is the process that started the hook.
	PID string
	// Profile is the folder of the host's settings.
	Profile string
	// RunsChecks is set if its tool events tell truly how a shell command ended.
	RunsChecks bool
	// EndsSilently is set if a turn can end with no hook, and only its transcript then tells. See NoteUnspoken.
	EndsSilently bool
	// Transcripts is the path of a transcript, with * for the session's id, if the hooks' input does not have it.
	Transcripts string
}

// A Subscription is one of a host's events, with the pattern for the tools or notifications that matter.
type Subscription struct {
	Name, Matcher string
	Kind          Kind
}

const (
	maxIDBytes = 128
	// noAnswer stands for an error whose own words are not known yet.
	noAnswer = "The turn ended without an answer."
)

// Parse reads a hook's input. name is the event's, for a host whose input does not say. ok is false for anything that is no known event.
func (d Dialect) Parse(name string, input []byte, at time.Time) (e Event, ok bool) {
	if !jsontext.Valid(input) {
		return e, false
	}
	fields := gjson.ParseBytes(input).Map()
	text := func(names ...string) (text string) {
		for _, name := range names {
			text = cmp.Or(text, fields[name].Str)
		}
		return text
	}
	id := func(names ...string) string { return fmt.Sprintf("%.*s", maxIDBytes, text(names...)) }
	name = cmp.Or(name, text("hook_event_name"))
	i := slices.IndexFunc(d.Events, func(s Subscription) bool { return s.Name == name })
	notification := text("notification_type")
	if i < 0 || len(fields) == 0 || d.Events[i].Kind != Idle && isMereNotice(notification, text("errorContext")) {
		return e, false
	}
	e = Event{
		Kind: d.Events[i].Kind, At: at, Session: id("session_id", "sessionId"), Prompt: id("prompt_id", "turn_id"), Subagent: id("agent_id"),
		Folder: fmt.Sprintf("%.4096s", text("cwd")), Cause: text("source", "reason"), Tasks: map[string]bool{},
		Text:      cmp.Or(text("last_assistant_message", "prompt_response", "error_details", "error"), fields["error"].Get("message").Str),
		Automatic: strings.HasPrefix(strings.TrimSpace(text("prompt")), "<task-notification>"),
	}
	// A host that stamps its events knows their order better than the starts of the hooks tell it.
	if stamp := fields["timestamp"].Time(); stamp.Before(at) && at.Sub(stamp) < time.Minute {
		e.At = stamp
	}
	if e.Kind == TurnEnd && e.Text == "[no response text]" {
		e.Kind, e.Text = TurnFailure, noAnswer // This is all that Gemini CLI tells a hook of an API error.
	}
	if e.Kind == TurnFailure {
		e.Text = apiMessage(e.Text)
	}
	if d.EndsSilently && e.Subagent == "" {
		e.Transcript = fmt.Sprintf("%.4096s", cmp.Or(text("transcript_path"), d.transcriptOf(e.Session)))
	}
	if transcript := text("transcriptPath"); e.Kind == TurnEnd && transcript != "" {
		e.Text = lastMessageIn(transcript)
	}
	for _, task := range fields["background_tasks"].Array() {
		if state := task.Get("status").Str; task.IsObject() && (state == "" || state == "running" || state == "pending") {
			e.Tasks[fmt.Sprintf("%.*s", maxIDBytes, task.Get("id").Str)] = task.Get("type").Str == "subagent"
		}
	}
	if d.RunsChecks && text("tool_name") == "Bash" && (e.Kind == ToolEnd || e.Kind == ToolFailure) {
		e.Command = shellRun(e.Kind, fields)
	}
	switch e.Kind {
	case SubagentStart, SubagentEnd:
		return e, e.Subagent != ""
	case Idle:
		return e, notification == "idle_prompt"
	default:
		return e, true
	}
}

func (d Dialect) transcriptOf(session string) string {
	if i := strings.LastIndex(d.Transcripts, "*"); i >= 0 && filepath.IsLocal(session) {
		return d.Transcripts[:i] + session + d.Transcripts[i+1:]
	}
	return ""
}

// apiMessage returns an error's own words. Some hosts pass on the whole body of the API's answer.
func apiMessage(text string) string {
	return cmp.Or(gjson.Get(text, "message").Str, gjson.Get(text, "error.message").Str, text)
}

// isMereNotice reports whether a notification is about something else than a dialog, or an error about something else than the model.
func isMereNotice(notification, errorContext string) bool {
	isDialog := strings.Contains(strings.ToLower(notification), "permission") || strings.Contains(notification, "elicitation")
	return notification != "" && !isDialog || errorContext != "" && errorContext != "model_call"
}

func shellRun(kind Kind, fields map[string]gjson.Result) checks.Run {
	input, response := fields["tool_input"], fields["tool_response"]
	run := checks.Run{Command: input.Get("command").Str, Status: checks.Unknown}
	// Claude Code also calls it a success when a command goes on in the background, or when grep or diff exits with 1.
	isOpen := input.Get("run_in_background").Bool() || fields["is_interrupt"].Bool() || response.Get("interrupted").Bool() ||
		response.Get("backgroundTaskId").Str != "" || response.Get("returnCodeInterpretation").Str != ""
	head, output, _ := strings.Cut(fields["error"].Str, "\n")
	code, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(head), "Exit code "))
	switch {
	case isOpen:
	case kind == ToolEnd:
		run.Status = 0
	case err == nil && code > 0:
		run.Status, run.Output = code, output
	}
	return run
}
