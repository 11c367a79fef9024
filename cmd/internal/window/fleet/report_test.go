package fleet

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/terminal"
	"github.com/topicline/topicline/internal/test"
)

func TestAnErrorAndAnUnknownDoNotCancelOut(t *testing.T) {
	test.Equal(t, "calm", Report{Errors: []string{"a"}, Unknown: []string{"b"}}.IsCalm(), false)
}

func TestAListThatIsNotRenewedStopsCounting(t *testing.T) {
	m := newMachine(t, "")
	m.lists("[]")
	m.look(AskDue)
	r := roster.Read(m.Paths, roster.Now())
	lapse := r.Answers[0].Asked.Add(2 * askEvery)
	for after, want := range map[time.Duration]struct{ HasList, IsCalm bool }{-1: {true, true}, 0: {false, true}, 1: {false, false}} {
		test.Equal(t, "a list after "+after.String(), hasList(r, paths.ClaudeFolder(), lapse.Add(after)), want.HasList)
		test.Equal(t, "calm after "+after.String(), report(r, config.Load(m.Paths), lapse.Add(after)).IsCalm(), want.IsCalm)
	}
}

func TestWindowsThatLookAlikeAreAllListed(t *testing.T) {
	m := newMachine(t, "")
	m.lists(`[{"name":"a"},{"name":"a"},{"name":"a","status":"waiting"}]`)
	test.Equal(t, "the summary", m.look(AskDue).Summary, "3↑ 1 waiting")
}

func TestAFileThatIsBeingWrittenIsReadAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "states")
	test.Write(path, `{"a":`)
	synctest.Test(t, func(t *testing.T) {
		time.AfterFunc(45*time.Millisecond, func() { test.Write(path, `{"a":"busy"}`) })
		var states map[string]string
		test.Check(readInPlaceJSON(path, &states))
		test.Equal(t, "the states", states, map[string]string{"a": "busy"})
	})
}

func TestWhatAStatusDoesToTheTopic(t *testing.T) {
	const before, member = "1↑ idle", `{"agents":[{"id":"a"},{"id":"b"}]}`
	for name, c := range map[string]struct{ byHand, claude, registry, want string }{
		"nobody":                            {claude: "echo []"},
		"nobody, over a person's value":     {byHand: "mine", claude: "echo []", want: "mine"},
		"somebody, over a person's value":   {byHand: "mine", claude: "echo []", registry: member, want: "2↑ idle"},
		"nobody, but a source has failed":   {claude: "exit 1", want: before},
		"somebody, and a source has failed": {claude: "exit 1", registry: member, want: "2↑ idle"},
	} {
		m := newMachine(t, "")
		publisher := &publish.Publisher{Paths: m.Paths}
		test.Check(publishSummary(publisher, summarize([]roster.Window{{}}), true))
		if c.byHand != "" {
			test.Must(publisher.Publish(t.Context(), publish.Request{Topic: Topic, Value: c.byHand, Scope: "global"}))
		}
		if c.registry != "" {
			m.write(".apra-fleet/data/registry.json", c.registry)
		}
		m.script("claude", c.claude)
		Status(t.Context(), publisher)
		test.Equal(t, name, m.topic(), c.want)
	}
}

func TestASessionOfAServerHasNoTerminalOfItsOwn(t *testing.T) {
	attach := []string{"opencode", "attach"}
	for name, c := range map[string]struct {
		window roster.Window
		pid    int
	}{
		"a server's session":   {roster.Window{PID: 7, SessionNumber: 1, Attach: attach}, 0},
		"a terminal's session": {roster.Window{PID: 7, SessionNumber: 1}, 7},
		"a process of its own": {roster.Window{PID: 7, Attach: attach}, 7},
	} {
		test.Equal(t, name, Places([]roster.Window{c.window}), []terminal.Place{{PID: c.pid}})
	}
}

func TestAWindowKeepsTheNameOfItsTab(t *testing.T) {
	m := newMachine(t, "")
	m.tell("codex", question)
	for _, tab := range []string{"cart", "pay day", ""} {
		r := roster.Read(m.Paths, roster.Now())
		noteSights(m.Paths, r, r.Windows(roster.Now()), []terminal.Sight{{Tab: tab}})
		test.Equal(t, "the stored name", roster.Read(m.Paths, roster.Now()).Records[0].Tab, tab)
	}
}

func TestTerminalsAreAskedOnlyWhenThereAreWindowsToTellApart(t *testing.T) {
	m := newMachine(t, "")
	m.script("tmux", "")
	var tabs []string
	for _, pid := range []int{os.Getpid(), os.Getppid()} {
		test.Must(roster.Update(m.Paths, func(r *roster.Roster) {
			rec := r.Record("codex", strconv.Itoa(pid), pid)
			rec.Terminal = map[string]string{"TMUX": "/s,1,0"}
			rec.Tab = "closed since"
			rec.Add(roster.Event{Kind: roster.Prompt, At: roster.Now()})
		}))
		m.look(AskDue)
		tabs = append(tabs, roster.Read(m.Paths, roster.Now()).Records[0].Tab)
	}
	test.Equal(t, "the first one's tab, alone and with another", tabs, []string{"closed since", ""})
}

func TestOnlyAFileNamedForAProcessIsAHint(t *testing.T) {
	profile := t.TempDir()
	for _, name := range []string{"7.json", "index.json", "8.lock"} {
		test.Write(filepath.Join(filepath.Dir(roster.SessionFile(profile, 7)), name), "")
	}
	test.Equal(t, "the processes", slices.Collect(maps.Keys(hintsIn(profile))), []int{7})
}

func TestWithoutAListOnlyALateTouchEndsADialog(t *testing.T) {
	m := newMachine(t, "")
	m.tell(config.ClaudeCode, roster.Event{Kind: roster.Dialog})
	f := roster.Read(m.Paths, roster.Now()).Records[0].Facts()
	const ownTouch = 1500 * time.Millisecond
	for name, c := range map[string]struct {
		touched, since time.Duration
		want           bool
	}{
		"the dialog's own touch":       {ownTouch, time.Minute, false},
		"a touch whose hook may come":  {ownTouch + 1, roster.HookLag, false},
		"a touch that no hook follows": {ownTouch + 1, roster.HookLag + 1, true},
	} {
		touched := f.Heard.Add(c.touched)
		test.Equal(t, name, answeredWithoutList(f, touched.Time, touched.Add(c.since)).Kind == roster.DialogEnd, c.want)
	}
}

func TestATranscriptIsASignOfLifeFromWhenItWasWritten(t *testing.T) {
	m := newMachine(t, "")
	m.tell(config.ClaudeCode, roster.Event{Kind: roster.Prompt})
	rec := roster.Read(m.Paths, roster.Now()).Records[0]
	m.write("transcript", "{}\n")
	f := rec.Facts()
	f.Heard.Time = test.Must(os.Stat(rec.Transcript)).ModTime().Add(-time.Minute)
	life := roster.Event{Kind: roster.Life, At: f.Heard.Add(time.Minute)}
	for name, c := range map[string]struct {
		quietAfter time.Duration
		want       roster.Event
	}{
		"long after the last hook": {9 * time.Minute, life},
		"soon after it":            {10 * time.Minute, roster.Event{}},
		"with quiet turned off":    {0, roster.Event{}},
	} {
		test.Equal(t, name, transcripts{}.newsOf(rec, f, c.quietAfter, f.Heard.Add(5*time.Minute)), c.want)
	}
}

func TestTheTopicIsNotCalmAboutARemoteThatIsDown(t *testing.T) {
	m := newMachine(t, "remotes = {down = ['down']}")
	m.script("down", "exit 255")
	m.tell("codex", roster.Event{Kind: roster.Prompt})
	Status(t.Context(), &publish.Publisher{Paths: m.Paths})
	test.Equal(t, "after a status", m.topic(), "1↑ 1 busy ⚠ down unreachable")

	w := StartWatch(t.Context(), m.Paths)
	defer w.Stop(false)
	step := func() string {
		test.Must(w.Step(config.Load(m.Paths), true))
		return m.topic()
	}
	m.tell("codex", roster.Event{Kind: roster.TurnEnd})
	test.Eventually(t, step, "1↑ idle ⚠ down unreachable")
	m.tell("codex", roster.Event{Kind: roster.Prompt}, question)
	test.Eventually(t, step, "1↑ 1 waiting: "+m.look(AskNone).Windows[0].Name)
}

func TestAWindowThatMovesIsShownByItsNewFolder(t *testing.T) {
	m := newMachine(t, "")
	for _, c := range []struct{ name, folder, want string }{
		{"shop-5f", "/w/shop", "shop"}, {"shop-5f", "/w/api", "api"}, {"mine", "/w/api", "mine"}, {"mine", "/w/web", "mine"},
	} {
		m.lists(fmt.Sprintf(`[{"pid":%d,"name":%q,"cwd":%q}]`, os.Getpid(), c.name, c.folder))
		test.Equal(t, c.name+" in "+c.folder, m.look(AskAll).Windows[0].Label, c.want)
	}
}
