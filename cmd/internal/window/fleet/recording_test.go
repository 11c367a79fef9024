package fleet

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/window/hook"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/test"
)

// claudeRecording has what Claude Code 2.1.358 told its hooks, when it touched its hint, and what its list said whenever it was at rest.
func claudeRecording() (records []gjson.Result) {
	for line := range bytes.Lines(test.Must(os.ReadFile("../hook/testdata/claude-code-steps.jsonl"))) {
		records = append(records, gjson.ParseBytes(line))
	}
	return records
}

func TestTheRecordedClaudeCodeIsToldTrulyAndRarelyAsked(t *testing.T) {
	const pid = 7
	r := &roster.Roster{FindProcess: func(int) (proc.Process, bool) { return proc.Process{Start: "a"}, true }}
	d, hints := hook.DialectOf(config.ClaudeCode), map[int]time.Time{}
	s := source{name: config.ClaudeCode, doubts: func(r *roster.Roster, now roster.Moment) []string { return claudeDoubts(r, "", hints, now) }}
	step, told := "", map[string][]string{}
	for _, record := range claudeRecording() {
		at := time.UnixMilli(record.Get("ms").Int())
		now := roster.Moment{Time: at, Awake: time.Duration(at.UnixNano())}
		step = cmp.Or(record.Get("step").Str, step)
		if record.Get("hint").Bool() {
			hints[pid] = at
		}
		if in, ok := d.Parse("", []byte(record.Get("input").Raw), now); ok {
			d.Note(r, r.Record(d.Source, fmt.Sprint(pid), pid), in)
		}
		if list := record.Get("list"); list.Exists() {
			answer := ""
			// The question that comes once a minute in any case is left out.
			isNew := func(sign string) bool { return !strings.Contains(r.LastAnswer(s.name, "").Hint, sign) }
			if slices.ContainsFunc(s.signs(r, now), isNew) {
				answer = "asked: "
				output := regexp.MustCompile(`"pid":\d+`).ReplaceAllString(list.Raw, `"pid":7`)
				r.List(s.answerAt(r, now), test.Must(parseClaudeList([]byte(output), hints)))
			}
			for _, w := range r.Windows(now) {
				answer += strings.TrimSpace(cmp.Or(string(w.Reason), w.State) + " " + w.Words())
			}
			told[step] = slices.Compact(append(told[step], answer))
		}
	}
	for step, want := range map[string][]string{
		"plain":      {"finished All done."},
		"approve":    {"permission Bash: touch a && sleep 4", "asked: busy Bash: touch a && sleep 4", "finished ok"},
		"esc dialog": {"permission Write: x.txt", "asked: idle"},
		"deny":       {"permission Bash: touch b", "asked: idle"},
		"esc model":  {"busy", "asked: idle"},
		"esc tool":   {"busy Bash: sleep 20", "asked: idle"},
		"parallel":   {"permission Bash: touch c", "permission Bash: touch d", "finished ok"},
		"ask":        {"question Which db?", "finished ok"},
		"config":     {"asked: finished ok", "finished ok", "asked: finished ok", "finished ok"},
		"fail":       {"error Credit balance is too low"},
		"queued":     {"busy", "finished second"},
		"question":   {"question Postgres or SQLite?"},
		"compact":    {"asked: question Postgres or SQLite?"},
		"bg shell":   {"busy sleep 25"},
		"later turn": {"finished Done too.", "finished done"},

		"subagent dialog":     {"permission Bash: touch s", "finished done"},
		"subagent dialog esc": {"permission Bash: touch s2", "finished done"},
		"plan":                {"permission Plan: a plan is ready for your approval", "finished ok"},
		"cron":                {"question Which one?"},
	} {
		test.Equal(t, step, told[step], want)
	}
}

func TestTheModelOfClaudeCodeSendsWhatTheRealOneDid(t *testing.T) {
	step, recorded, fields := "", map[string][]string{}, map[string]bool{}
	for _, record := range claudeRecording() {
		step = cmp.Or(record.Get("step").Str, step)
		if name := record.Get("event").Str; name != "" && name != "Notification" {
			recorded[step] = append(recorded[step], name)
			for field := range record.Get("input").Map() {
				fields[name+"."+field] = true
			}
		}
	}
	for name, actions := range map[string]string{
		"plain": "prompt,tool,tool end,tool,tool end,finish", "approve": "prompt,dialog,approve,tool end,finish",
		"esc dialog": "prompt,dialog,escape", "esc model": "prompt,escape", "esc tool": "prompt,tool,escape", "ask": "prompt,ask,approve,finish",
		"fail": "prompt,fail", "queued": "prompt,queue,question,finish", "bg shell": "prompt,shell,finish",
		"subagent dialog":     "prompt,subagent,finish,dialog,approve,tool end,task end,finish",
		"subagent dialog esc": "prompt,subagent,finish,dialog,escape,task end,finish",
	} {
		var sent []string
		world := newWorld(claudeHost(), true, false)
		world.overhear = func(name, input string) {
			sent = append(sent, name)
			for field := range gjson.Parse(input).Map() {
				if !fields[name+"."+field] && field != "transcript_path" && name != "SessionStart" {
					t.Errorf("the real %s has no field %s", name, field)
				}
			}
		}
		for action := range strings.SplitSeq(actions, ",") {
			world.do(stepOf(action))
		}
		// Hooks that start together are recorded in any order.
		test.Equal(t, name, slices.Sorted(slices.Values(sent[1:])), slices.Sorted(slices.Values(recorded[name])))
	}
}

func stepOf(action string) step { return step{action: action} }
