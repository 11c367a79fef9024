package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

// tell runs one of Claude Code's hooks, for a window that is this process, and returns its record.
func tell(t *testing.T, p paths.Paths, name, fields string) *roster.Record {
	t.Setenv("CLAUDE_PID", fmt.Sprint(os.Getpid()))
	d := DialectOf(config.ClaudeCode)
	in, _ := d.Parse(name, []byte(`{"session_id":"s",`+fields+"}"), roster.Now())
	test.Check(Handle(p, d, in))
	return roster.Read(p, roster.Now()).Records[0]
}

func TestAWindowMovesToAnotherCheckoutOnlyBetweenTurns(t *testing.T) {
	for _, c := range []struct {
		name, agent string
		moves       bool
	}{{"SessionStart", "", true}, {"UserPromptSubmit", "", true}, {"Stop", "", true}, {"PreToolUse", "", false}, {"Stop", "a", false}} {
		p := testhome.New(t, "")
		other := testhome.Worktree(p).Folder
		first := tell(t, p, "PreToolUse", fmt.Sprintf(`"cwd":%q`, p.Project)).Worktree
		test.Equal(t, "its first checkout", first, p.Project)
		next := tell(t, p, c.name, fmt.Sprintf(`"cwd":%q,"agent_id":%q`, other, c.agent)).Worktree
		test.Equal(t, "whether it moves at "+c.name+c.agent, next == other, c.moves)
	}
}

func TestATitleLastsAsLongAsItsConversation(t *testing.T) {
	p := testhome.New(t, "")
	tell(t, p, "UserPromptSubmit", `"session_title":"Mend the cart"`)
	test.Equal(t, "the title after a turn", tell(t, p, "Stop", `"cwd":""`).Title, "Mend the cart")
	test.Equal(t, "the title after /clear", tell(t, p, "SessionEnd", `"reason":"clear"`).Title, "")
}

func TestAClosedWindowsTopicsGo(t *testing.T) {
	p := testhome.New(t, "")
	registry := paths.RegistryIn(p.WindowFolder(tell(t, p, "UserPromptSubmit", `"prompt":"go"`).Number()))
	test.Write(registry, "")
	for _, c := range []struct {
		name string
		left int
	}{{"PreToolUse", 1}, {"SessionEnd", 0}} {
		tell(t, p, c.name, `"reason":"other"`)
		test.Equal(t, "its files after "+c.name, len(files.Glob(filepath.Dir(registry), "*")), c.left)
	}
}

func TestInputIsItsFirstJSONValue(t *testing.T) {
	for input, want := range map[string]string{`{"a":1} {"b":2}`: `{"a":1}`, files.BOM + `{"a":1}`: `{"a":1}`, `{"a":`: ""} {
		test.Equal(t, input, string(ReadInput(strings.NewReader(input))), want)
	}
}

func TestAHostsOwnStampCountsOnlyIfItIsRecent(t *testing.T) {
	for lag, want := range map[time.Duration]time.Duration{time.Second: time.Second, 5 * time.Second: 0, -time.Second: 0} {
		at := test.Noon.Add(-lag)
		for _, stamp := range []string{fmt.Sprint(at.UnixMilli()), `"` + at.Format(time.RFC3339) + `"`} {
			in, _ := DialectOf("qwen").Parse("Stop", []byte(`{"timestamp":`+stamp+"}"), noonMoment)
			test.Equal(t, "how much earlier "+stamp+" puts it", noonMoment.Sub(in.At), want)
		}
	}
}

func TestWhichWindowsHaveTheirTranscriptsRead(t *testing.T) {
	dialog := []roster.Call{{Agent: "a", Asked: noonMoment}}
	for name, c := range map[string]struct {
		facts roster.Facts
		want  bool
	}{
		"an idle one": {}, "a working one": {roster.Facts{Working: true}, true},
		"one whose subagent asks": {roster.Facts{Calls: dialog}, true}, "a closed one": {roster.Facts{Working: true, Closed: true}, false},
	} {
		test.Equal(t, name, MayEndUntold(&roster.Record{Transcript: "file"}, c.facts), c.want)
	}
}

func TestWhereATranscriptsRecordTakesItsPlace(t *testing.T) {
	const (
		esc     = `{"timestamp":"2026-04-17T12:00:05Z","type":"abort"}`
		refusal = `{"payload":{"type":"function_call_output","call_id":"a"}}`
	)
	f := roster.Facts{Working: true, Stepped: noonMoment, Heard: noonMoment.Add(time.Second)}
	f.Calls = []roster.Call{{ID: "a", Asked: noonMoment}}
	now := noonMoment.Add(9 * time.Second)
	for name, c := range map[string]struct {
		source, record string
		now            roster.Moment
		want           time.Duration
	}{
		"at its own time":                {"copilot", esc, now, 5 * time.Second},
		"after sleep":                    {"copilot", esc, roster.Moment{Time: now.Time.Add(time.Hour), Awake: now.Awake}, 1},
		"with a time that lies ahead":    {"copilot", esc, noonMoment.Add(time.Second), 1},
		"about a call, and with no time": {"codex", refusal, now, time.Second + 1},
	} {
		test.Equal(t, name, DialectOf(c.source).Untold([]byte(c.record), f, c.now).At.Sub(noonMoment), c.want)
	}
}

func TestOnlySubagentsThatRunAreRead(t *testing.T) {
	tasks := runningSubagents(gjson.Parse(`[{"id":"a","description":"scan"},{"id":"b","status":"done"},{},{"id":"c","status":"running"}]`))
	test.Equal(t, "the tasks", tasks, []roster.Task{
		{ID: "a", Text: "scan", Subagent: true, Background: true, Awaited: true}, {ID: "c", Subagent: true, Background: true, Awaited: true},
	})
	test.Equal(t, "of a flood", len(runningSubagents(gjson.Parse("["+strings.Repeat(`{"id":"a"},`, 1000)+"{}]"))), roster.MaxTasks)
}
