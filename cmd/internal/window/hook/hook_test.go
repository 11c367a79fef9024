package hook

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

var dialect = Dialect{RunsChecks: true, Events: []Subscription{
	{Name: "SessionStart", Kind: SessionStart}, {Name: "SessionEnd", Kind: SessionEnd}, {Name: "UserPromptSubmit", Kind: Prompt},
	{Name: "Stop", Kind: TurnEnd}, {Name: "StopFailure", Kind: TurnFailure}, {Name: "Notification", Kind: Dialog},
	{Name: "PostToolUse", Kind: ToolEnd}, {Name: "PostToolUseFailure", Kind: ToolFailure},
	{Name: "SubagentStart", Kind: SubagentStart}, {Name: "SubagentStop", Kind: SubagentEnd},
}}

// memberAfter returns the state, reason, words and subagents of a window that has had some events.
func memberAfter(events ...Event) string {
	r := new(roster.Roster)
	w := r.Window("host", "1", os.Getpid())
	w.Profile = "profile"
	for _, e := range events {
		e.apply(w)
	}
	for _, m := range r.Members(test.Noon) {
		return fmt.Sprintf("%s|%s|%s|%d", m.State, m.Reason, m.Said, m.Subagents)
	}
	return "gone"
}

func at(second time.Duration, kind Kind, text string) Event {
	return Event{Kind: kind, At: test.Noon.Add(second * time.Second), Session: "s", Text: text}
}

func TestWhatClaudeCodeReallySends(t *testing.T) {
	var events []Event
	var states []string
	for line := range bytes.Lines(test.Must(os.ReadFile("testdata/claude-code.jsonl"))) {
		e, _ := dialect.Parse("", line, test.Noon.Add(time.Duration(len(events))*time.Second))
		events = append(events, e)
		states = append(states, memberAfter(events...))
	}
	const question = "|question|Postgres or SQLite?|"
	test.Prints(t, fmt.Sprint([]string{
		"idle|||0", "busy|||0", "idle|finished|done|0", "waiting" + question + "0", "waiting" + question + "0", "waiting" + question + "1",
		"waiting" + question + "0", "busy|||0", "busy|||0", "idle|||0", "idle|||0", "waiting|error|Credit balance is too low|0", "gone", "gone",
	}), states)
	test.Prints(t, `2 boom`, events[4].Command.Status, events[4].Command.Output)
}

func TestTheOrderOfArrivalDoesNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for want, events := range map[string][]Event{
		"waiting|question|Which?|0": {
			at(0, SessionStart, ""), at(1, Prompt, ""), at(2, Dialog, ""), at(3, ToolEnd, ""), at(4, TurnEnd, "Which?"),
		},
		"busy|||0":              {at(1, Prompt, ""), at(2, TurnFailure, "Overloaded"), at(3, Prompt, "")},
		"waiting|permission||0": {at(1, TurnEnd, "Done."), at(2, Prompt, ""), at(3, Dialog, "")},
		"idle|||0":              {at(1, Prompt, ""), at(2, Dialog, ""), at(3, Interrupt, "")},
		"gone":                  {at(1, Prompt, ""), at(2, TurnEnd, "Bye?"), at(3, SessionEnd, "")},
	} {
		for range 50 {
			random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
			test.Prints(t, want, memberAfter(events...))
		}
	}
}

func TestOnlyAPersonAnswersAQuestion(t *testing.T) {
	report, withTask := at(2, Prompt, ""), at(1, TurnEnd, "Started.")
	report.Automatic, withTask.Tasks = true, map[string]bool{"a": true}
	test.Prints(t, "waiting|question|Which?|0", memberAfter(at(1, TurnEnd, "Which?"), report, at(3, TurnEnd, "The task is done.")))
	test.Prints(t, "busy|||1", memberAfter(withTask))
}

func TestWhatAsksSomething(t *testing.T) {
	for message, want := range map[string]string{
		"I looked. **Postgres or SQLite?** Both work.":     "Postgres or SQLite? true",
		"Is it slow? Yes.\n\nIt is fixed. All tests pass.": "All tests pass. false",
		"Which one?\n\n1. Postgres\n2. SQLite":             "Which one? true",
		"Shall I run this?\n\n```sh\nmake\n```":            "Shall I run this? true",
		"Done.\n\n```go\nok := a ? b\nwhy?\n```":           "Done. false",
		"Use `a?` here, or https://example.com/?q=1":       "Use a? here, or https://example.com/?q=1 false",
		"Postgres ou SQLite ?":                             "Postgres ou SQLite ? true",
		"On y va ? Tout marche.":                           "On y va ? true",
		"It is now a ? b : c in all files.":                "It is now a ? b : c in all files. false",
		"Both work. Let me know which you prefer.":         "Let me know which you prefer. true",
		"It is ready, so please confirm the deploy.":       "It is ready, so please confirm the deploy. true",
		"Done. Let me know if you need more.":              "Let me know if you need more. false",
		"The form says `please confirm` now.":              "The form says please confirm now. false",
		"どちらにしますか？":                                        "どちらにしますか？ true",
		"Ready\x1b[2J?\r\n":                                "Ready? true",
		"":                                                 " false",
	} {
		said, asks := lastWords(message)
		test.Prints(t, want, said, asks)
	}
}

func TestWhatOtherHostsSend(t *testing.T) {
	transcript := filepath.Join(t.TempDir(), "events.jsonl")
	test.Write(
		transcript,
		`{"type":"assistant.message","data":{"content":"Which?"}}`+"\n"+`{"type":"hook.start","data":{"hookType":"agentStop"}}`,
	)
	for _, c := range [][3]string{
		{"Stop", fmt.Sprintf(`"transcriptPath":%q`, transcript), "true turn end Which? 0s"},
		{
			"Stop", `"prompt_response":"[no response text]","timestamp":"2026-04-17T11:59:58Z"`,
			"true turn failure The turn ended without an answer. -2s",
		},
		{"StopFailure", `"errorContext":"model_call","error":{"message":"{\"message\":\"No credit\"}"}`, "true turn failure No credit 0s"},
		{"Notification", `"notification_type":"ToolPermission"`, "true dialog  0s"},
		{"Notification", `"notification_type":"shell_completed"`, "false"},
		{"StopFailure", `"errorContext":"tool_execution"`, "false"},
	} {
		e, ok := dialect.Parse(c[0], []byte("{"+c[1]+"}"), test.Noon)
		test.Has(t, fmt.Sprintln(ok, e.Kind, e.Text, e.At.Sub(test.Noon)), c[2])
	}
}

func TestASuccessCountsOnlyIfTheCommandHasEnded(t *testing.T) {
	for fields, want := range map[string]string{
		`"tool_response":{}`: "0", `"tool_response":{"backgroundTaskId":"1"}`: "-1", `"tool_response":{"interrupted":true}`: "-1",
	} {
		e, _ := dialect.Parse("PostToolUse", []byte(`{"tool_name":"Bash",`+fields+"}"), test.Noon)
		test.Prints(t, want, e.Command.Status)
	}
}

func FuzzInput(f *testing.F) {
	for line := range bytes.Lines(test.Must(os.ReadFile("testdata/claude-code.jsonl"))) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		if e, ok := dialect.Parse("", input, test.Noon); ok {
			if got := memberAfter(e, e); strings.ContainsFunc(got, unicode.IsControl) || (render.Ruler{}).Width(got) > maxSaidCells+40 {
				t.Errorf("%q", got)
			}
		}
	})
}
