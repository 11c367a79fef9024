package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/test"
)

func claudeInput(profile, name, fields string) (Input, bool) {
	d := DialectOf(config.ClaudeCode)
	d.Profile = profile
	return d.Parse("", fmt.Appendf(nil, `{"hook_event_name":%q,"cwd":"/shop",%s}`, name, fields), roster.Moment{})
}

func TestWhatClaudeCodesHooksMean(t *testing.T) {
	const limit = `"error":"rate_limit","last_assistant_message":`
	for _, c := range []struct {
		name, fields string
		want         roster.Event
	}{
		{"SessionEnd", `"reason":"clear"`, roster.Event{Kind: roster.SessionReset}},
		{"SessionEnd", `"reason":"other"`, roster.Event{Kind: roster.SessionEnd}},
		{"UserPromptSubmit", `"prompt":" go "`, roster.Event{Kind: roster.Prompt, Digest: digest("go")}},
		{
			"UserPromptSubmit", `"prompt":"<task-notification>"`,
			roster.Event{Kind: roster.Prompt, Digest: digest("<task-notification>"), Automatic: true},
		},
		{
			"PreToolUse", `"tool_name":"Bash","tool_use_id":"1","tool_input":{"command":"make\n\u001b[2Jall"}`,
			roster.Event{Kind: roster.ToolStart, Call: "1", Tool: "Bash", Text: "make all", Folder: "/shop"},
		},
		{
			"PermissionRequest", `"tool_name":"Edit","tool_input":{"file_path":"/shop/cart.go"}`,
			roster.Event{Kind: roster.Dialog, Tool: "Edit", Text: "cart.go", WaitingFor: permissionPrompt},
		},
		{
			"PermissionRequest", `"tool_name":"Edit","tool_input":{"file_path":"/etc/hosts"}`,
			roster.Event{Kind: roster.Dialog, Tool: "Edit", Text: "/etc/hosts", WaitingFor: permissionPrompt},
		},
		{
			"PermissionRequest", `"tool_name":"ExitPlanMode"`,
			roster.Event{Kind: roster.Dialog, Tool: "Plan", Text: "a plan is ready for your approval", WaitingFor: permissionPrompt},
		},
		{
			"PreToolUse", `"tool_name":"AskUserQuestion","tool_input":{"questions":[{"question":"Which?"}]}`,
			roster.Event{Kind: roster.Dialog, Tool: "AskUserQuestion", Text: "Which?", Asks: true, WaitingFor: InputNeeded},
		},
		{
			"PreToolUse", `"tool_name":"AskUserQuestion","tool_input":{"questions":[` +
				`{"question":"Which?","options":[{"label":"A","description":"quick"},{"label":"B"}]},{"question":"When?"}]}`,
			roster.Event{
				Kind: roster.Dialog, Tool: "AskUserQuestion", Text: "Which?", Whole: "Which?\n• A: quick\n• B\nWhen?",
				Asks: true, WaitingFor: InputNeeded,
			},
		},
		{"PostToolUse", `"tool_name":"AskUserQuestion"`, roster.Event{Kind: roster.ToolEnd, Tool: "AskUserQuestion"}},
		{
			"PostToolUse", `"tool_name":"Agent","tool_input":{"description":"scan"},"tool_response":{"agentId":"a","isAsync":true}`,
			roster.Event{Kind: roster.ToolEnd, Tool: "Agent", Text: "scan", Tasks: []roster.Task{
				{ID: "a", Text: "scan", Subagent: true, Background: true, Awaited: true},
			}},
		},
		{"PostToolUse", `"tool_name":"Agent","tool_response":{"agentId":"a"}`, roster.Event{Kind: roster.ToolEnd, Tool: "Agent"}},
		{
			"PostToolUse", `"tool_name":"Bash","tool_input":{"command":"tsc --watch"},"tool_response":{"backgroundTaskId":"b"}`,
			roster.Event{Kind: roster.ToolEnd, Tool: "Bash", Text: "tsc --watch", Tasks: []roster.Task{
				{ID: "b", Text: "tsc --watch", Background: true},
			}},
		},
		{
			"Stop", `"session_crons":[{"prompt":"check"}],"background_tasks":[7,{"id":"0","status":"completed"},` +
				`{"id":"1","type":"teammate","description":"Ada"},{"id":"2","command":"gh run watch"},{"id":"3","command":"npm run dev:web"}]`,
			roster.Event{Kind: roster.TurnEnd, Scheduled: []string{digest("check")}, Tasks: []roster.Task{
				{ID: "1", Text: "Ada", Background: true}, {ID: "2", Text: "gh run watch", Background: true, Awaited: true},
				{ID: "3", Text: "npm run dev:web", Background: true},
			}},
		},
		{"StopFailure", limit + `"Limit · resets 3pm"`, roster.Event{Kind: roster.Pause, Text: "Limit · resets 3pm"}},
		{"StopFailure", limit + `"Limit · resets 9am"`, roster.Event{Kind: roster.Pause, Text: "Limit · resets 9am"}},
		{"StopFailure", limit + `"Limit · resets 0:30"`, roster.Event{Kind: roster.Pause, Text: "Limit · resets 0:30"}},
		{"StopFailure", limit + `"Limit · resets Jan 4, 3pm"`, roster.Event{Kind: roster.TurnFailure, Text: "Limit · resets Jan 4, 3pm"}},
		{"StopFailure", limit + `"Too many requests"`, roster.Event{Kind: roster.TurnFailure, Text: "Too many requests"}},
		{"Notification", `"notification_type":"quota_auto_resume_fired","prompt_id":"1"`, roster.Event{Kind: roster.Prompt, Automatic: true}},
		{"Notification", `"notification_type":"quota_auto_resume_stale"`, roster.Event{Kind: roster.TurnFailure}},
		{
			"Notification", `"notification_type":"elicitation_dialog","message":"Name?"`,
			roster.Event{Kind: roster.Dialog, Text: "Name?", Asks: true, WaitingFor: InputNeeded},
		},
	} {
		in, ok := claudeInput("", c.name, c.fields)
		test.Equal(t, c.fields+" is an event", ok, true)
		test.Equal(t, c.fields, in.Event, c.want)
	}
	_, ok := claudeInput("", "Notification", `"notification_type":"auth_success"`)
	test.Equal(t, "another notice is an event", ok, false)

	profile := t.TempDir()
	test.Write(filepath.Join(profile, "settings.json"), `{"autoContinueAtUsageLimit": false}`)
	in, _ := claudeInput(profile, "StopFailure", limit+`"resets 3pm"`)
	test.Equal(t, "a limit that the person must wait out", in.Kind, roster.TurnFailure)
}

func TestOnlySoManyOfClaudeCodesTasksAreRead(t *testing.T) {
	many := "[" + strings.Repeat(`{"id":"1","prompt":"p"},`, 1000) + "{}]"
	in, _ := claudeInput("", "Stop", `"background_tasks":`+many+`,"session_crons":`+many)
	test.Equal(t, "the tasks and the prompts", []int{len(in.Tasks), len(in.Scheduled)}, []int{roster.MaxTasks, roster.MaxTasks})
}

func TestHowAShellCommandOfClaudeCodeHasEnded(t *testing.T) {
	for _, c := range []struct {
		name, fields string
		want         checks.Run
	}{
		{"PostToolUse", `"tool_response":{"stdout":"ok","stderr":"note"}`, checks.Run{Output: "ok\nnote"}},
		{"PostToolUse", `"tool_response":{"returnCodeInterpretation":"No matches"}`, checks.Run{Status: checks.Unknown}},
		{"PostToolUse", `"tool_response":{"backgroundTaskId":"1"}`, checks.Run{Status: checks.Unknown, Unfinished: true}},
		{"PostToolUse", `"tool_response":{"interrupted":true}`, checks.Run{Status: checks.Unknown, Unfinished: true}},
		{"PostToolUseFailure", `"error":"Exit code 2\nboom"`, checks.Run{Status: 2, Output: "boom"}},
		{"PostToolUseFailure", `"error":"Exit code 0"`, checks.Run{Status: checks.Unknown, Output: "Exit code 0"}},
		{"PostToolUseFailure", `"error":"Timed out"`, checks.Run{Status: checks.Unknown, Output: "Timed out"}},
	} {
		in, _ := claudeInput("", c.name, `"tool_name":"Bash",`+c.fields)
		test.Equal(t, c.fields, in.Run, c.want)
	}
	in, _ := claudeInput("", "PostToolUse", `"tool_name":"PowerShell","tool_input":{"command":"go test"}`)
	test.Equal(t, "in PowerShell", in.Run, checks.Run{Command: "go test", PowerShell: true})

	whole := filepath.Join(t.TempDir(), "output")
	test.Write(whole, "start\nFAIL\n")
	fields := fmt.Sprintf(`"tool_name":"Bash","tool_response":{"stdout":"start","persistedOutputPath":%q}`, whole)
	in, _ = claudeInput("", "PostToolUse", fields)
	test.Equal(t, "a long output", in.Run.Output, "start\nFAIL")
}

func TestClaudeCodesTranscriptTellsOfEsc(t *testing.T) {
	const (
		esc           = `"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user for tool use]"}]}`
		before, after = `{"timestamp":"2026-04-17T11:59:59Z",`, `{"timestamp":"2026-04-17T12:00:30Z",`
	)
	f := roster.Facts{Turn: "2", Stepped: roster.Moment{Time: test.Noon, Awake: time.Hour}}
	for transcript, want := range map[string]roster.Kind{
		after + esc + "}": roster.Interrupt, before + esc + "}": "", before + esc + `,"promptId":"2"}`: roster.Interrupt,
		after + esc + `,"promptId":"1"}`: "", after + esc + `,"isSidechain":true}`: "", "{" + esc + "}": "",
		after + `"type":"user","message":{"content":"go on"}}`: "", after + esc + "}\n" + before + `"type":"user"}`: "",
	} {
		test.Equal(t, transcript, DialectOf(config.ClaudeCode).Untold([]byte(transcript), f, f.Stepped).Kind, want)
	}
}

func TestAWindowThatIsClosedAfterEscIsNotUnfinished(t *testing.T) {
	t.Setenv("CLAUDE_PID", fmt.Sprint(os.Getpid()))
	const esc = `{"type":"user","promptId":"1","message":{"content":"[Request interrupted by user]"}}`
	for transcript, want := range map[string]int{"": 1, esc: 0} {
		p := testhome.New(t, "")
		file := filepath.Join(p.State, "transcript")
		test.Write(file, transcript)
		for _, name := range []string{"UserPromptSubmit", "SessionEnd"} {
			in, _ := DialectOf(config.ClaudeCode).Parse(name, fmt.Appendf(nil, `{"prompt_id":"1","transcript_path":%q}`, file), roster.Now())
			test.Check(Handle(p, DialectOf(config.ClaudeCode), in))
		}
		test.Equal(t, transcript, len(roster.Read(p, roster.Now()).Unfinished()), want)
	}
}

func TestACommandThatThePersonRunsAnswersAQuestion(t *testing.T) {
	t.Setenv("CLAUDE_PID", fmt.Sprint(os.Getpid()))
	for transcript, want := range map[string][2]string{
		`{"type":"user","promptId":"2","message":{"content":"<bash-input>login</bash-input>"}}`: {"Done.", ""},
		`{"type":"user","promptId":"1","message":{"content":"<bash-input>login</bash-input>"}}`: {"Which account?", "Log in.\nWhich account?"},
		`{"type":"user","promptId":"2","message":{"content":"<task-notification>"}}`:            {"Which account?", "Log in.\nWhich account?"},
	} {
		p := testhome.New(t, "")
		file := filepath.Join(p.State, "transcript")
		test.Write(file, transcript)
		for i, said := range []string{"Log in.\n\nWhich account?", "Done."} {
			input := fmt.Appendf(nil, `{"prompt_id":"%d","transcript_path":%q,"last_assistant_message":%q}`, i+1, file, said)
			in, _ := DialectOf(config.ClaudeCode).Parse("Stop", input, roster.Now())
			test.Check(Handle(p, DialectOf(config.ClaudeCode), in))
		}
		w := roster.Read(p, roster.Now()).Windows(roster.Now())[0]
		test.Equal(t, transcript, [2]string{w.Said, w.Whole}, want)
	}
}

func TestACommandInTheBackgroundIsARunOnceItHasEnded(t *testing.T) {
	transcript, output := filepath.Join(t.TempDir(), "first.jsonl"), filepath.Join(t.TempDir(), "output")
	test.Write(transcript, `{"message":{"content":"about call1"}}`+"\n"+`{"cwd":"/shop/api","timestamp":"2026-01-02T03:04:05Z","message":`+
		`{"content":[{"id":"call2","name":"Agent"},{"id":"call1","name":"Bash","input":{"command":"go test"}}]}}`)
	for i := range 9 {
		older := filepath.Join(filepath.Dir(transcript), fmt.Sprint(i, ".jsonl"))
		test.Write(older, "")
		test.Check(os.Chtimes(older, time.Time{}, time.Now().Add(-time.Hour)))
	}
	passed := checks.Run{Command: "go test", Output: "FAIL\n", StartFolder: "/shop/api", Began: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)}
	failed := passed
	failed.Status = 3
	for report, want := range map[[2]string]checks.Run{
		{"call1", `Background command "go test" failed with exit code 3`}:     failed,
		{"call1", `Background command "exit code 1" completed (exit code 0)`}: passed,
		{"call1", `Background command "exit code 0" was stopped`}:             {},
		{"call2", `Agent "a" completed (exit code 0)`}:                        {},
		{"call3", `Background command "b" completed (exit code 0)`}:           {},
	} {
		test.Write(output, fmt.Sprintf("FAIL\n[exited with code %d]\n", want.Status))
		prompt := fmt.Sprintf("<task-notification>\n<tool-use-id>%s</tool-use-id>\n<output-file>%s</output-file>\n<summary>%s</summary>",
			report[0], output, report[1])
		for _, current := range []string{transcript, filepath.Join(filepath.Dir(transcript), "cleared.jsonl")} {
			in, _ := claudeInput("", "UserPromptSubmit", fmt.Sprintf(`"transcript_path":%q,"prompt":%q`, current, prompt))
			test.Equal(t, report[1]+" in "+filepath.Base(current), in.Run, want)
		}
	}
}
