package hook

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/test"
)

var noonMoment = roster.Moment{Time: test.Noon, Awake: time.Hour}

func TestHowACommandEndedInOtherHosts(t *testing.T) {
	const unknown = checks.Unknown
	gemini := func(report string) string {
		return fmt.Sprintf(`{"tool_name":"run_shell_command","tool_input":{"command":"x"},"tool_response":{"llmContent":%q}}`, report)
	}
	copilot := func(result string) string {
		return fmt.Sprintf(`{"toolName":"bash","toolArgs":"{\"command\":\"x\"}","toolResult":{"textResultForLlm":%q}}`, result)
	}
	type ending struct {
		status     int
		unfinished bool
	}
	for name, c := range map[string]struct {
		source, event, input string
		want                 ending
	}{
		"a status in the output": {"gemini", "AfterTool", gemini("Output: Exit Code: 1\nok\nProcess Group PGID: 7"), ending{0, false}},
		"a signal":               {"gemini", "AfterTool", gemini("Output: ok\nSignal: 9\nProcess Group PGID: 7"), ending{unknown, true}},
		"no start":               {"gemini", "AfterTool", gemini("Output: \nError: x\nProcess Group PGID: 7"), ending{unknown, false}},
		"a cut report":           {"gemini", "AfterTool", gemini("Output: ok"), ending{unknown, false}},
		"a cancelled command":    {"gemini", "AfterTool", gemini("Command was cancelled:\nOutput: a\nExit Code: 0"), ending{unknown, true}},
		"no status":              {"qwen", "PostToolUse", gemini("Output: \nExit Code: (none)\nProcess Group PGID: 7"), ending{unknown, false}},
		"a status":               {"copilot", "postToolUse", copilot("a\n<exited with exit code 3>"), ending{3, false}},
		"one that goes on":       {"copilot", "postToolUse", copilot("done with exit code 0\n<still running>"), ending{unknown, true}},
		"one that timed out": {
			"opencode", "PostToolUse", `{"tool_name":"bash","tool_input":{"command":"x"},"tool_response":{"exit":null}}`, ending{unknown, true},
		},
	} {
		in, _ := DialectOf(c.source).Parse(c.event, []byte(c.input), noonMoment)
		test.Equal(t, "the command of "+name, in.Run.Command, "x")
		test.Equal(t, name, ending{in.Run.Status, in.Run.Unfinished}, c.want)
	}
}

func TestCodexsCommandIsNoRunWithoutItsFolder(t *testing.T) {
	in, _ := DialectOf("codex").Parse("PostToolUse", []byte(`{"tool_name":"Bash","tool_input":{"command":"go test"}}`), noonMoment)
	test.Equal(t, "the run", in.Run, checks.Run{})
}

func TestCodexsCommandIsFoundBehindMuchOutput(t *testing.T) {
	transcript := filepath.Join(t.TempDir(), "rollout.jsonl")
	const record = `{"payload":{"item":{"type":"CommandExecution","id":"a","cwd":"file:///","aggregated_output":%q,"exit_code":3}}}`
	test.Write(transcript, fmt.Sprintf(record, strings.Repeat("x", 1<<20))+"\n")
	input := fmt.Appendf(nil, `{"tool_name":"Bash","tool_use_id":"a","transcript_path":%q}`, transcript)
	in, _ := DialectOf("codex").Parse("PostToolUse", input, noonMoment)
	test.Equal(t, "the status", in.Run.Status, 3)
}

func TestAnEditIsNamedByItsFile(t *testing.T) {
	for source, c := range map[string]struct{ event, input, want string }{
		"codex":  {"PreToolUse", `{"tool_name":"apply_patch","tool_input":{"command":"*** Update File: a.go\n@@"}}`, "apply_patch"},
		"gemini": {"Notification", `{"notification_type":"ToolPermission","details":{"type":"edit","filePath":"a.go"}}`, "Edit"},
	} {
		in, _ := DialectOf(source).Parse(c.event, []byte(c.input), noonMoment)
		test.Equal(t, "the tool and file in "+source, []string{in.Tool, in.Text}, []string{c.want, "a.go"})
	}
}

func TestWhatIsNoEventInOtherHosts(t *testing.T) {
	for _, c := range []struct{ source, event, input string }{
		{"copilot", "notification", `{"notification_type":"shell_completed"}`},
		{"copilot", "errorOccurred", `{"errorContext":"tool_execution"}`},
		{"copilot", "subagentStart", `{"sessionId":"a"}`},
		{"gemini", "Notification", `{"notification_type":"Other"}`},
		{"qwen", "Notification", `{"notification_type":"permission_prompt"}`},
	} {
		_, ok := DialectOf(c.source).Parse(c.event, []byte(c.input), noonMoment)
		test.Equal(t, "whether this is an event: "+c.input, ok, false)
	}
}

func TestCopilotsTranscriptIsFoundByItsSession(t *testing.T) {
	d := DialectOf("copilot")
	d.Profile = "profile"
	for session, want := range map[string]string{"7": filepath.Join("profile", "session-state", "7", "events.jsonl"), "../7": ""} {
		in, _ := d.Parse("userPromptSubmitted", fmt.Appendf(nil, `{"sessionId":%q}`, session), noonMoment)
		test.Equal(t, "the transcript of "+session, in.Transcript, want)
	}
}

func TestOnlyNewsInATranscriptCounts(t *testing.T) {
	const (
		before, after = `{"timestamp":"2026-04-17T11:59:00Z",`, `{"timestamp":"2026-04-17T12:00:01Z",`
		checkpoint    = `"type":"session.usage_checkpoint","data":{"promptCacheBreakState":[{"pendingRewriteSources":["compaction"]}]}}`
	)
	asking := func(id string) []roster.Call {
		return []roster.Call{{ID: id, Reason: roster.Permission, Asked: noonMoment}}
	}
	for name, c := range map[string]struct {
		source, record string
		calls          []roster.Call
		want           roster.Kind
	}{
		"an earlier turn's error":    {"codex", `{"payload":{"type":"task_complete","turn_id":"1","error":{"message":"x"}}}`, nil, ""},
		"a refused tool":             {"codex", `{"payload":{"type":"function_call_output","call_id":"a"}}`, asking("a"), roster.DialogEnd},
		"another tool":               {"codex", `{"payload":{"type":"function_call_output","call_id":"b"}}`, asking("a"), ""},
		"an old error":               {"gemini", before + `"type":"error","content":"[API Error: x]"}`, nil, ""},
		"an error of the person's":   {"gemini", after + `"type":"error","content":"Unknown command"}`, nil, ""},
		"an old Esc":                 {"copilot", before + `"type":"abort"}`, nil, ""},
		"a subagent's error":         {"copilot", after + `"type":"session.error","agentId":"a"}`, nil, ""},
		"a compaction":               {"copilot", after + checkpoint, nil, ""},
		"another dialog's answer":    {"copilot", after + `"type":"permission.completed","data":{"requestId":"b"}}`, asking("a"), ""},
		"an unknown dialog's answer": {"copilot", after + `"type":"permission.completed"}`, asking(""), roster.ToolEnd},
		"an earlier answer":          {"copilot", before + `"type":"permission.completed"}`, asking(""), ""},
	} {
		f := roster.Facts{Working: true, Turn: "2", Stepped: noonMoment, Heard: noonMoment, Calls: c.calls}
		test.Equal(t, name, DialectOf(c.source).Untold([]byte(c.record), f, f.Stepped).Kind, c.want)
	}
}

func TestCodexsWindowIsItsSession(t *testing.T) {
	for session, want := range map[string]string{"0a-1": "0a-1", "": fmt.Sprint(roster.Starter())} {
		id, pid := codexWindow(nil, "codex", Input{Event: roster.Event{Session: session}})
		test.Equal(t, "the window of "+session, id, want)
		test.Equal(t, "its process", pid, roster.Starter())
	}
}

func TestOnlyAPlainSessionWithNoTerminalIsResumed(t *testing.T) {
	defer func(usual func() bool) { starterHasTerminal = usual }(starterHasTerminal)
	starterHasTerminal = func() bool { return false }
	for session, want := range map[string][]string{"0a-1": {"codex", "resume", "0a-1"}, "-a": nil, "a;b": nil, "": nil} {
		test.Equal(t, "the command for "+session, codexResume(session), want)
	}
	starterHasTerminal = func() bool { return true }
	test.Equal(t, "the command in a terminal", codexResume("0a-1"), nil)
}

func TestQwensWindowIsTheAncestorThatHoldsTheSession(t *testing.T) {
	ancestors := proc.Ancestors(proc.Parent())
	top := ancestors[len(ancestors)-1].PID
	r := &roster.Roster{Records: []*roster.Record{{Source: "qwen", PID: top, Settled: roster.Facts{Session: "s"}}}}
	for session, want := range map[string]int{"s": top, "other": roster.Starter(), "": roster.Starter()} {
		_, pid := qwenWindow(r, "qwen", Input{Event: roster.Event{Session: session}})
		test.Equal(t, "the process of "+session, pid, want)
	}
}

func TestQwenLeavesOnlyABackgroundAgentRunning(t *testing.T) {
	for content, want := range map[string]int{"Background agent launched successfully.\ntask_id: a (internal)": 1, "All is well.": 0} {
		input := fmt.Appendf(nil, `{"tool_name":"agent","tool_response":{"llmContent":%q}}`, content)
		in, _ := DialectOf("qwen").Parse("PostToolUse", input, noonMoment)
		test.Equal(t, "the tasks after "+content, len(in.Tasks), want)
	}
}

func TestWhichOfCopilotsToolsAreShells(t *testing.T) {
	for tool, want := range map[string]checks.Run{"bash": {Command: "x"}, "powershell": {Command: "x", PowerShell: true}, "view": {}} {
		const input = `{"toolName":%q,"toolArgs":{"command":"x"},"toolResult":{"textResultForLlm":"<exited with exit code 0>"}}`
		in, _ := DialectOf("copilot").Parse("postToolUse", fmt.Appendf(nil, input, tool), noonMoment)
		test.Equal(t, tool, in.Run, want)
	}
}

func TestCopilotsMessageIsWholeOnlyWhileItsLastHookRuns(t *testing.T) {
	const said = `{"type":"assistant.message","data":{"content":"Done."}}` + "\n" + `{"type":"hook.start","data":{"hookType":"agentStop"}}`
	for ended, want := range map[string]string{"agentStop": "", "postToolUse": "Done."} {
		transcript := said + fmt.Sprintf("\n"+`{"type":"hook.end","data":{"hookType":%q}}`, ended)
		in := Input{readTail: func(string, int64) []byte { return []byte(transcript) }}
		test.Equal(t, "after the end of "+ended, in.lastCopilotMessage("file"), want)
	}
}
