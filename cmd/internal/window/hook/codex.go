package hook

import (
	"bytes"
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/proc"
)

// A window of Codex is a session. One background server runs the sessions of all windows and their hooks, and keeps a session
// for a minute after its terminal has gone, or for as long as its turn lasts. No hook tells that a dialog was approved.
func codex() Dialect {
	return Dialect{
		Source: "codex",
		Events: usualEvents(Subscription{Name: "PreToolUse", Kind: roster.ToolStart}, Subscription{Name: "Interrupt", Kind: roster.Interrupt}),
		PaneCure: "Codex's background server hides which terminal a window is in, so jump cannot switch to it. To let it, start Codex with " +
			"--no-daemon, or set features.daemon_auto_start = false in its config.toml and run `codex app-server daemon stop`.",
		window: codexWindow, refine: refineCodex, record: codexRecord,
	}
}

func codexWindow(_ *roster.Roster, _ string, in Input) (id string, pid int) {
	id, pid = byProcess(roster.Starter())
	if id != "" && in.Session != "" {
		id = in.Session
	}
	return id, pid
}

func refineCodex(in *Input, f fields, _ string) bool {
	in.isSession = in.Session != ""
	in.attach = codexResume(in.Session)
	switch {
	case in.Tool == "request_user_input":
		in.Text = firstQuestion(f["tool_input"])
		if in.Kind == roster.ToolStart {
			in.Kind = roster.Dialog
			in.Asks = true
		}
	case in.Tool == "apply_patch":
		_, file, _ := strings.Cut(f["tool_input"].Get("command").Str, " File: ")
		file, _, _ = strings.Cut(file, "\n")
		in.Text = shortFile(file, in.Cwd)
	case in.Tool == "Bash" && in.Kind == roster.ToolEnd:
		in.Run = codexRun(in, f)
	case in.Kind == roster.TurnEnd && codexItem(in.readTail(in.Transcript, transcriptTailBytes), "Plan", "turn_id", in.Turn).Exists():
		in.Text = "Implement this plan?" // Codex itself asks this, after a turn that has made a plan.
		in.Asks = true
	case in.Kind == roster.SubagentStart:
		in.Unlisted = true
	case in.Kind == roster.Interrupt && in.Agent != "":
		in.Kind = roster.SubagentEnd
	}
	return true
}

// codexResume returns the command that opens a session of the background server. A session that runs in its own terminal needs none.
func codexResume(session string) []string {
	isPlain := session != "" && strings.Trim(session, "0123456789abcdef-") == "" && session[0] != '-'
	if !isPlain || starterHasTerminal() {
		return nil
	}
	return []string{"codex", "resume", session}
}

var starterHasTerminal = sync.OnceValue(func() bool {
	host, _ := proc.Find(roster.Starter())
	return host.TTY != 0
})

// codexRun takes the exit status and the folder from the transcript, since a hook gets only the output.
// Without them it is no run, because the agent can name any folder for a command.
func codexRun(in *Input, f fields) checks.Run {
	var item gjson.Result
	in.awaitRecord(in.Transcript, func(end []byte) bool {
		item = codexItem(end, "CommandExecution", "item.id", in.Call)
		return item.Exists()
	})
	folder, err := url.Parse(item.Get("cwd").Str)
	if err != nil || folder.Scheme != "file" {
		return checks.Run{}
	}
	run := checks.Run{Command: f["tool_input"].Get("command").Str, Output: f.text("tool_response"), Status: checks.Unknown}
	run.StartFolder = folder.Path
	if runtime.GOOS == "windows" {
		run.StartFolder = filepath.FromSlash(strings.TrimPrefix(folder.Path, "/"))
		run.PowerShell = true
	}
	if status := item.Get("exit_code"); status.Type == gjson.Number && status.Int() >= 0 {
		run.Status = int(status.Int())
	}
	return run
}

// codexItem returns a completed item of some type, whose record has an id at a path.
func codexItem(transcript []byte, kind, path, id string) gjson.Result {
	for line := range bytes.Lines(transcript) {
		if !bytes.Contains(line, []byte(id)) {
			continue
		}
		if payload := gjson.GetBytes(line, "payload"); payload.Get("item.type").Str == kind && payload.Get(path).Str == id {
			return payload.Get("item")
		}
	}
	return gjson.Result{}
}

// codexRecord finds what no hook tells of: the error that has ended the present turn, and a tool that has failed or been refused.
func codexRecord(record gjson.Result, f roster.Facts) roster.Event {
	payload := record.Get("payload")
	switch payload.Get("type").Str {
	case "task_complete":
		if message := payload.Get("error.message").Str; message != "" && payload.Get("turn_id").Str == f.Turn {
			return roster.Event{Kind: roster.TurnFailure, Text: apiMessage(message)}
		}
	case "function_call_output", "custom_tool_call_output":
		call := payload.Get("call_id").Str
		if slices.ContainsFunc(f.Dialogs(), func(c roster.Call) bool { return c.ID == call }) {
			return roster.Event{Kind: roster.DialogEnd, Call: call}
		}
	}
	return roster.Event{}
}
