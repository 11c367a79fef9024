package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/test"
)

func TestWhatOnlyTheTranscriptTellsEndsTheTurn(t *testing.T) {
	const (
		before, after = `"timestamp":"2026-04-17T11:59:59Z",`, `"timestamp":"2026-04-17T12:00:01Z",`
		codexError    = `"type":"event_msg","payload":{"type":"task_complete","error":{"message":"{\"message\":\"No credit\"}"},"turn_id":`
		geminiError   = `"type":"error","content":"[API Error: {\"error\":{\"message\":\"No credit\"}}]"`
		checkpoint    = `"type":"session.usage_checkpoint","data":{"promptCacheBreakState":[{"pendingRewriteSources":[%q]}]}`
	)
	working, dialog := roster.Turn{Phase: roster.Working, Prompt: "2"}, roster.Turn{Phase: roster.Dialog}
	for _, c := range []struct {
		turn         roster.Turn
		record, want string
	}{
		{working, before + codexError + `"2"}`, "waiting|error|No credit"},
		{working, after + codexError + `"1"}`, "busy||"},
		{roster.Turn{Reason: roster.Error, Said: noAnswer}, before + geminiError, "waiting|error|No credit"},
		{roster.Turn{Reason: roster.Error, Said: noAnswer}, `"timestamp":"2026-04-17T11:00:00Z",` + geminiError, "waiting|error|" + noAnswer},
		{working, before + geminiError, "busy||"},
		{working, after + `"type":"error","content":"Unknown command"`, "busy||"},
		{dialog, after + `"type":"info","content":"Request cancelled."`, "idle||"},
		{dialog, after + `"type":"info","content":"An update is there."`, "waiting|permission|"},
		{working, after + `"type":"abort"`, "idle||"},
		{working, before + `"type":"abort"`, "busy||"},
		{roster.Turn{Reason: roster.Question, Said: "Which?"}, after + `"type":"abort"`, "waiting|question|Which?"},
		{dialog, after + `"type":"permission.completed"`, "busy||"},
		{dialog, after + `"type":"permission.completed"}` + "\n{" + after + `"type":"abort"`, "idle||"},
		{working, after + fmt.Sprintf(checkpoint, "rewind"), "idle||"},
		{working, after + fmt.Sprintf(checkpoint, "compaction"), "busy||"},
	} {
		p := testhome.New(t, "")
		transcript := filepath.Join(p.State, "transcript.jsonl")
		known := test.Must(roster.Update(p, test.Noon, func(r *roster.Roster) {
			w := r.Window("host", "1", os.Getpid())
			w.Profile, w.Transcript, w.Turn = "profile", transcript, c.turn
			w.Turn.At = test.Noon
		}))
		test.Write(transcript, "{"+c.record+"}\n")
		m := NoteUnspoken(p, known, test.Noon).Members(test.Noon)[0]
		test.Prints(t, c.want, m.State+"|"+string(m.Reason)+"|"+m.Said)
	}
}

func TestATranscriptIsFoundByItsSession(t *testing.T) {
	d := Dialect{EndsSilently: true, Transcripts: "/a*b/*/events", Events: []Subscription{{Name: "prompt", Kind: Prompt}}}
	for input, want := range map[string]string{
		`{"sessionId":"7"}`: "/a*b/7/events", `{"sessionId":"../7"}`: "", `{"sessionId":"7","transcript_path":"/named"}`: "/named",
	} {
		e, _ := d.Parse("prompt", []byte(input), test.Noon)
		test.Prints(t, want, e.Transcript)
	}
}

func TestOnlyTheNoticeOfAnIdlePromptCountsAsIdle(t *testing.T) {
	d := Dialect{Events: []Subscription{{Name: "Notification", Kind: Idle}}}
	for kind, want := range map[string]string{"idle_prompt": "true", "permission_prompt": "false"} {
		_, ok := d.Parse("Notification", fmt.Appendf(nil, `{"notification_type":%q}`, kind), test.Noon)
		test.Prints(t, want, ok)
	}
	test.Prints(t, "idle|||0", memberAfter(at(1, Prompt, ""), at(2, Dialog, ""), at(3, Idle, "")))
	test.Prints(t, "busy|||0", memberAfter(at(2, Prompt, ""), at(1, Idle, "")))
	test.Prints(t, "waiting|question|Which?|0", memberAfter(at(1, Prompt, ""), at(3, Idle, ""), at(2, TurnEnd, "Which?")))
}
