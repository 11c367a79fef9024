package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/topic/alert"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

// A machine is a user's folders, with a PATH that has nothing but what the test puts there.
type machine struct {
	paths.Paths
	t    *testing.T
	home string
}

func newMachine(t *testing.T, settings string) machine {
	if runtime.GOOS == "windows" {
		t.Skip("its stand-ins are shell scripts")
	}
	m := machine{testhome.New(t, settings), t, t.TempDir()}
	t.Setenv("HOME", m.home)
	t.Setenv("PATH", m.home)
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "APRA_FLEET_DATA_DIR", "TMUX"} {
		t.Setenv(name, "")
	}
	m.script("topicline", "") // It stands for the watcher.
	return m
}

func (m machine) write(name, text string) { test.Write(filepath.Join(m.home, name), text) }

func (m machine) script(name, body string) {
	m.write(name, "#!/bin/sh\n"+body+"\n")
	test.Check(os.Chmod(filepath.Join(m.home, name), 0o700))
}

// lists makes `claude agents --json` print something, and note that it was asked.
func (m machine) lists(json string) { m.script("claude", `printf x >>"$HOME/asked"; echo '`+json+`'`) }

func (m machine) asked() string {
	data, _ := os.ReadFile(filepath.Join(m.home, "asked"))
	return string(data)
}

func (m machine) touchHint(at time.Time) {
	test.Check(files.Touch(roster.SessionFile(paths.ClaudeFolder(), os.Getpid()), at))
}

// tell notes events in the window of this process.
func (m machine) tell(source string, events ...roster.Event) {
	test.Must(roster.Update(m.Paths, func(r *roster.Roster) {
		rec := r.Record(source, fmt.Sprint(os.Getpid()), os.Getpid())
		rec.Profile, rec.Folder, rec.Transcript = paths.ClaudeFolder(), "/w/shop", filepath.Join(m.home, "transcript")
		for _, e := range events {
			e.At = roster.Now().Add(e.At.Awake)
			rec.Add(e)
		}
	}))
}

// ago is for tell, which adds it to the present.
func ago(d time.Duration) roster.Moment { return roster.Moment{Awake: -d} }

func (m machine) look(asking Asking) Report {
	return Look(m.t.Context(), m.Paths, config.Load(m.Paths), asking)
}

func states(r Report) string {
	var all []string
	for _, w := range r.Windows {
		all = append(all, strings.TrimSpace(w.Label+" "+w.State+" "+string(w.Reason)))
	}
	return strings.Join(all, ", ")
}

func own(state string) string {
	return fmt.Sprintf(`[{"pid":%d,"name":"shop-5f","cwd":"/w/shop","status":%q}]`, os.Getpid(), state)
}

var question = roster.Event{Kind: roster.TurnEnd, Text: "Which?", Asks: true}

func TestClaudeCodeIsAskedOnlyWhenItsHintIsNotExplained(t *testing.T) {
	m := newMachine(t, "")
	m.lists(own("idle"))
	m.touchHint(time.Now())
	test.Has(t, m.look(AskNone).Unknown, "has not answered yet")
	test.Equal(t, "at first", states(m.look(AskDue)), "shop idle")
	m.touchHint(time.Now())
	m.tell(config.ClaudeCode, roster.Event{Kind: roster.Prompt})
	m.touchHint(roster.Read(m.Paths, roster.Now()).Records[0].Facts().Changed.Time)
	test.Equal(t, "in a turn", states(m.look(AskDue)), "shop busy")
	test.Equal(t, "the questions so far", m.asked(), "x")
	m.touchHint(time.Now().Add(time.Hour))
	test.Equal(t, "a reader that waits for nothing", states(m.look(AskNone)), "shop busy")
	m.touchHint(time.Now().Add(200 * time.Millisecond))
	test.Equal(t, "after Esc", states(m.look(AskDue)), "shop idle")
	m.look(AskDue)
	test.Equal(t, "the questions after Esc", m.asked(), "xx")
	m.look(AskAll)
	test.Equal(t, "the questions of one who insists", m.asked(), "xxx")
}

func TestWithoutAHintASilentTurnIsAskedAbout(t *testing.T) {
	m := newMachine(t, "")
	m.lists(own("busy"))
	m.tell(config.ClaudeCode, roster.Event{Kind: roster.Prompt})
	m.look(AskDue)
	r := roster.Read(m.Paths, roster.Now())
	s, heard := sources(r, config.Defaults())[0], r.Records[0].Facts().Heard
	r.Answers[0].Asked = heard
	r.Answers[0].Hint = s.answerAt(r, heard).Hint
	var due []int
	for second := 1; second < 25; second++ {
		if now := heard.Add(time.Duration(second) * time.Second); s.isDue(r, now) {
			due = append(due, second)
			*r.Answers[0] = s.answerAt(r, now)
			r.Answers[0].HasList = true
		}
	}
	test.Equal(t, "the seconds at which it is asked", due, []int{2, 10, 20})
}

func TestASourceIsAskedOnceAMinuteAndSoonerAfterAFailure(t *testing.T) {
	s := source{name: "host", retry: 30 * time.Second, doubts: func(*roster.Roster, roster.Moment) []string { return nil }}
	asked := roster.Moment{Awake: time.Hour}
	for trouble, pause := range map[string]time.Duration{"": askEvery, "it failed": s.retry} {
		r := &roster.Roster{Answers: []*roster.Answer{{Source: "host", Asked: asked, Trouble: trouble}}}
		test.Equal(t, trouble, []bool{s.isDue(r, asked.Add(pause-1)), s.isDue(r, asked.Add(pause))}, []bool{false, true})
	}
}

func TestWhatClaudeCodesListSays(t *testing.T) {
	for row, want := range map[string][]roster.Entry{
		`{"state":"done"}`: nil,
		`{}`:               {{Name: "unnamed", Listing: roster.Listing{State: "idle"}}},
		`{"name":"-5f"}`:   {{Name: "-5f", IsNamed: true, Listing: roster.Listing{State: "idle"}}},
		`{"pid":7,"name":"my-shop-0a","cwd":"/w/My_Shop","status":"waiting","waitingFor":"dialog open"}`: {
			{ID: "7", PID: 7, Name: "my-shop-0a", Folder: "/w/My_Shop", Listing: roster.Listing{Touched: test.Noon}},
		},
		`{"name":"shop-0a","cwd":"/shop/.claude/worktrees/fix"}`: {
			{Name: "shop-0a", Folder: "/shop/.claude/worktrees/fix", Listing: roster.Listing{State: "idle"}},
		},
		`{"name":"fix-ad","cwd":"/w/shop","status":"waiting","waitingFor":"input needed","id":"x","kind":"interactive"}`: {{
			ID: "x", Name: "fix-ad", IsNamed: true, Folder: "/w/shop",
			Listing: roster.Listing{State: "waiting", WaitingFor: "input needed", Reason: roster.Question, InDialog: true},
		}},
		`{"name":"shop-api","cwd":"/w/shop","state":"blocked","status":"idle","id":"b1","kind":"background"}`: {{
			ID: "b1", Name: "shop-api", IsNamed: true, Folder: "/w/shop", Attach: []string{"claude", "attach", "b1"},
			Listing: roster.Listing{State: "blocked", Reason: roster.Permission, InDialog: true},
		}},
	} {
		test.Equal(t, row, test.Must(parseClaudeList([]byte("["+row+"]"), map[int]time.Time{7: test.Noon})), want)
	}
	for _, output := range []string{"Update available", `{"agents":[]}`, "[7]", "[{"} {
		_, err := parseClaudeList([]byte(output), nil)
		test.Has(t, err, "not a list of windows")
	}
}

func TestEachProfileIsAskedWithItsOwnFolder(t *testing.T) {
	m := newMachine(t, "")
	m.script("claude", `printf '%s,' "${CLAUDE_CONFIG_DIR-unset}" >>"$HOME/asked"; echo []`)
	m.tell(config.ClaudeCode, question)
	t.Setenv("CLAUDE_CONFIG_DIR", "/work")
	m.look(AskDue)
	test.Equal(t, "the profiles", m.asked(), "/work,unset,")
	test.Equal(t, "the other variable", strings.HasSuffix(strings.Join(environmentOf("/other"), " "), " CLAUDE_CONFIG_DIR=/other"), true)
}

func TestAFailingSourceIsReportedUnlessItIsTurnedOff(t *testing.T) {
	m := newMachine(t, "")
	m.script("claude", "echo broken >&2; exit 2")
	r := m.look(AskDue)
	test.Has(t, r, "no members", "error: claude-code: ", "broken")
	test.Equal(t, "calm", r.IsCalm(), false)
	m.write(".claude/settings.json", `{"disableAgentView": true, "hooks": "topicline hook"}`)
	test.Equal(t, "calm without the list", m.look(AskAll).IsCalm(), true)

	m.lists(`[{"name":"a"}]`)
	m.look(AskAll)
	test.Write(m.UserConfig, "fleet.sources = []")
	test.Equal(t, "the windows of a source that is left out", states(m.look(AskDue)), "")
	m.tell("codex", question)
	test.Equal(t, "a window whose hooks run", states(m.look(AskDue)), "shop waiting question")
	test.Equal(t, "among the chosen", states(m.look(AskDue).Chosen(config.Load(m.Paths))), "")
}

func TestWhatCannotBeKnownIsSaidWithItsCure(t *testing.T) {
	const hooked = `{"hooks": "/bin/topicline hook"}`
	for name, c := range map[string]struct {
		settings, list string
		hasHint, heard bool
		want           string
	}{
		"no Claude Code":          {},
		"hooks and no window":     {settings: hooked, list: "[]"},
		"a window with hooks":     {settings: "{}", list: own("idle"), heard: true},
		"no hooks":                {settings: "{}", want: "has no hooks of topicline"},
		"another tool's hooks":    {settings: `{"statusLine": "topicline-statusline", "hooks": "other hook"}`, want: "has no hooks of topicline"},
		"an unheard window":       {list: own("idle"), want: "would go unnoticed; run topicline install"},
		"hooks that never run":    {settings: hooked, list: own("idle"), want: "restart it"},
		"a window in no list":     {settings: hooked, hasHint: true, want: "from process "},
		"hooks and no list":       {settings: hooked, hasHint: true, heard: true},
		"hooks turned off lately": {settings: `{"disableAllHooks": true}`, heard: true, want: "settings.json sets disableAllHooks"},
		"hooks off and no window": {settings: `{"disableAllHooks": true}`, list: "[]", want: "settings.json sets disableAllHooks"},
	} {
		m := newMachine(t, "")
		if c.settings != "" {
			m.write(".claude/settings.json", c.settings)
		}
		if c.list != "" {
			m.lists(c.list)
		}
		if c.hasHint {
			m.touchHint(time.Now())
		}
		if c.heard {
			m.tell(config.ClaudeCode, roster.Event{Kind: roster.SessionStart})
		}
		r := m.look(AskDue)
		test.Equal(t, name+" is calm", r.IsCalm(), c.want == "")
		test.Has(t, r, c.want)
	}
}

func TestAProjectThatTurnsHooksOffIsNamedWhileItsWindowIsOpen(t *testing.T) {
	m := newMachine(t, "")
	m.tell(config.ClaudeCode, roster.Event{Kind: roster.SessionStart})
	test.Must(roster.Update(m.Paths, func(r *roster.Roster) { r.Records[0].Folder = filepath.Join(m.home, "shop") }))
	test.Equal(t, "calm at first", m.look(AskDue).IsCalm(), true)
	m.write("shop/.claude/settings.json", `{"disableAllHooks": true}`)
	test.Equal(t, "calm with hooks off", m.look(AskDue).IsCalm(), false)
	test.Has(t, m.look(AskDue).Unknown, filepath.Join(m.home, "shop/.claude/settings.json")+" sets disableAllHooks")
	m.write("shop/.claude/settings.local.json", `{"disableAllHooks": false}`)
	test.Equal(t, "calm once a stronger file allows them", m.look(AskDue).IsCalm(), true)
}

func TestFilesTellWhatNoHookDoes(t *testing.T) {
	m := newMachine(t, "fleet.quiet_after = '5s'")
	m.tell(config.ClaudeCode, roster.Event{Kind: roster.Dialog, Turn: "1", At: ago(9 * time.Second)})
	m.touchHint(time.Now().Add(-8 * time.Second))
	test.Equal(t, "with the dialog's own touch", states(m.look(AskDue)), "shop waiting permission")
	m.touchHint(time.Now().Add(-6 * time.Second))
	test.Equal(t, "with a later touch", states(m.look(AskDue)), "shop busy quiet")
	m.write("transcript", "{}\n")
	test.Equal(t, "with a transcript that grows", states(m.look(AskDue)), "shop busy")
	m.write("transcript", `{"type":"user","promptId":"1","message":{"content":"[Request interrupted by user]"}}`)
	test.Equal(t, "after Esc", states(m.look(AskDue)), "shop idle")
}

func TestApraFleetsMembersComeAndGoWithItsFiles(t *testing.T) {
	m := newMachine(t, "")
	test.Equal(t, "with nothing installed", m.look(AskAll).String(), "no members")
	test.Equal(t, "anything stored", m.HasWindows(), false)
	m.write(".apra-fleet/data/registry.json",
		`{"agents":[{"id":"a","friendlyName":"box"},{"id":"b"},{"friendlyName":"c"},{"friendlyName":"d"}]}`)
	m.write(".apra-fleet/data/statusline-state.json", `{"a":"busy(02:14)","b":"verify"}`)
	test.Equal(t, "the members", states(m.look(AskDue)), "b verify, box busy, c idle, d idle")
	m.write(".apra-fleet/data/statusline-state.json", `{"a":"bu`)
	test.Has(t, m.look(AskDue), "4↑ 1 waiting", "cannot be read")
	m.write(".apra-fleet/data/statusline-state.json", `{}`)
	m.look(AskDue)
	test.Check(os.RemoveAll(filepath.Join(m.home, ".apra-fleet")))
	test.Equal(t, "once it is removed", m.look(AskDue).String(), "no members")
}

func TestTheSummaryNamesThreeOfThoseWhoWait(t *testing.T) {
	windows := []roster.Window{{State: roster.Busy}, {State: "offline"}, {Reason: roster.Finished}}
	test.Equal(t, "with nobody waiting", summarize(windows).value(), "2↑ 1↓ 1 busy")
	for _, name := range []string{"a", "b", "c"} {
		windows = append(windows, roster.Window{Name: name, State: roster.Waiting})
	}
	test.Equal(t, "with three", summarize(windows), summary{text: "5↑ 1↓ 3 waiting", level: "warn", names: "a, b, c"})
	test.Equal(t, "with four", summarize(append(windows, windows[3])).value(), "6↑ 1↓ 4 waiting: a, b, c, …")
}

func TestTheSummaryIsPublishedWhenItIsNews(t *testing.T) {
	var published []string
	var failure error
	k := keeper{notBefore: test.Noon.Add(time.Second), publish: func(s summary, news bool) error {
		published = append(published, fmt.Sprint(s.text, " ", news))
		return failure
	}}
	look := func(second time.Duration, text, last string, complete bool) {
		_ = k.update(summary{text: text}, last, complete, test.Noon.Add(second*time.Second))
	}
	look(0, "early", "", false)
	look(1, "a", "", false)
	look(2, "b", "a", true)
	look(3, "b", "b", true)
	look(4, "b", "another's", true)
	failure = errors.New("full")
	look(5, "c", "b", true)
	failure = nil
	look(9, "c", "b", true)
	look(10, "c", "b", true)
	look(11, "c", "c", true)
	test.Equal(t, "what was published", published, []string{"a false", "b false", "b false", "c true", "c true"})
}

func TestTwoSecondsOfLookingCountAsSeeing(t *testing.T) {
	asks := roster.Window{ID: "1", State: roster.Waiting, Reason: roster.Question, Need: 1}
	again, dialog := asks, asks
	again.Need, dialog.InDialog = 2, true
	type look struct {
		m       roster.Window
		watched bool
	}
	for name, c := range map[string]struct {
		looks []look
		want  int
	}{
		"a steady look":  {[]look{{asks, true}, {asks, true}, {asks, true}}, 1},
		"a glance":       {[]look{{asks, false}, {asks, true}, {asks, true}}, 0},
		"two glances":    {[]look{{asks, true}, {asks, false}, {asks, true}}, 0},
		"a new question": {[]look{{asks, true}, {again, true}, {again, true}}, 0},
		"a dialog":       {[]look{{dialog, true}, {dialog, true}, {dialog, true}}, 0},
	} {
		g, seen := gazes{}, 0
		for second, l := range c.looks {
			now := roster.Moment{Awake: time.Duration(second+1) * time.Second}
			seen += len(g.seen([]roster.Window{l.m}, map[string]bool{l.m.Key(): l.watched}, now))
		}
		test.Equal(t, name, seen, c.want)
	}
}

func TestWhichWindowsAreAlertsAndInWhatWords(t *testing.T) {
	window := func(name, state string, reason roster.Reason, seconds time.Duration) roster.Window {
		return roster.Window{
			ID: name, Name: name + "-1", Label: name, Folder: "/w/" + name, Project: "/w/shop", State: state, Reason: reason,
			Said: "Secret", Since: test.Noon.Add(-seconds * time.Second),
		}
	}
	seen := window("seen", roster.Waiting, roster.Question, 900)
	seen.Seen = true
	watched := window("watched", roster.Waiting, roster.Question, 900)
	windows := unnoticed([]roster.Window{
		window("shop", roster.Waiting, roster.Question, 360), window("fix", "blocked", "", 31), window("new", roster.Waiting, roster.Error, 30),
		window("done", roster.Idle, roster.Finished, 31), window("hung", roster.Busy, roster.Quiet, 601), window("idle", roster.Idle, "", 900),
		seen, watched,
	}, map[string]bool{watched.Key(): true})
	const asks, blocked = "warn shop has a question: shop-1 has waited 6m: question", "warn fix in shop needs you: fix-1 has waited 31s"
	for settings, want := range map[string][]string{
		"forward = ['waiting']": {asks, blocked},
		"forward = ['warn']":    nil,

		"forward = ['warn']\n[fleet]\nalert_after = '5m'":         {asks},
		"forward = ['waiting']\n[fleet]\nalert_after = 'never'":   nil,
		"forward = ['finished', 'ok']\nquote = true":              {"ok done in shop has finished: done-1 finished 31s ago\nSecret"},
		"forward = ['finished']\n[fleet]\nalert_after = '5m'":     nil,
		"forward = ['quiet', 'ok']\n[fleet]\nalert_after = '50m'": {"warn hung in shop has gone quiet: hung-1 has given no sign of life for 10m"},
	} {
		p := testhome.New(t, "[channels.desktop]\n"+settings)
		for range 2 {
			test.Check(raiseAlerts(p, config.Load(p), windows, test.Noon))
		}
		events, _ := alert.Unsent(p, "desktop", test.Noon)
		got := map[string]int{}
		for _, e := range events {
			got[fmt.Sprint(e.Level, " ", e.Heading, ": ", e.Value)]++
		}
		wanted := map[string]int{}
		for _, text := range want {
			wanted[text]++
		}
		test.Equal(t, settings, got, wanted)
	}
}

func (m machine) topic() string {
	for _, t := range test.Must(store.Open(m.Paths).All(time.Now())) {
		return t.Value
	}
	return ""
}

func TestAWaitingWindowIsForwardedOrAlertedAndNeverBoth(t *testing.T) {
	for fleet, want := range map[string]bool{"": true, "[fleet]\nalert_after = '5m'": false} {
		m := newMachine(t, "[channels.log]\nforward = ['warn']\n"+fleet)
		m.tell("codex", question)
		Status(t.Context(), &publish.Publisher{Paths: m.Paths})
		test.Has(t, m.topic(), "1↑ 1 waiting: shop-")
		_, err := os.Stat(filepath.Join(m.State, "topics.log"))
		test.Equal(t, "forwarded with "+fleet, err == nil, want)
	}
}

func TestAWatchKeepsTheTopicAndEarlierServersAway(t *testing.T) {
	m := newMachine(t, "")
	m.lists(own("busy"))
	test.Write(m.WatcherLease(), "123 456")
	w := StartWatch(t.Context(), m.Paths)
	test.Equal(t, "a second watch", StartWatch(t.Context(), m.Paths) == nil, true)
	var needs map[string]bool
	topic := func() string {
		needs = test.Must(w.Step(config.Load(m.Paths), true))
		return m.topic()
	}
	test.Eventually(t, topic, "1↑ 1 busy")
	test.Equal(t, "the lease's holder", string(test.Must(os.ReadFile(m.WatcherLease()))), leaseOf(m.Paths).holder)
	test.Equal(t, "the lease is locked", files.IsLocked(m.WatcherLease()), true)

	m.lists(own("waiting"))
	m.touchHint(time.Now())
	test.Eventually(t, topic, "1↑ 1 waiting: shop-5f")
	test.Equal(t, "the needs", needs, map[string]bool{m.look(AskNone).Windows[0].NeedID(): true})
	w.Stop(true)
	test.Equal(t, "the topic for the next watcher", m.topic(), "1↑ 1 waiting: shop-5f")
	test.Equal(t, "the lease is free", files.Age(m.WatcherLease(), time.Now()) > time.Hour && !files.IsLocked(m.WatcherLease()), true)
	w = StartWatch(t.Context(), m.Paths)
	topic()
	w.Stop(false)
	test.Equal(t, "the topic that nobody keeps", m.topic(), "")
}

const remoteReport = `{"now":"2020-01-01T12:00:00Z","unknown":["no hooks"],"members":[{"name":"api-1","label":"api","source":"codex",` +
	`"state":"waiting","reason":"question","since":"2020-01-01T11:55:00Z","handle":"0123456789abcdef","need":"1","whole":"A or B?"}],` +
	`"unfinished":[{"label":"web","doing":"make","since":"2020-01-01T11:55:00Z"}]}`

func TestRemotesAreAskedUnlessTheWatchFollowsThem(t *testing.T) {
	m := newMachine(t, "fleet.sources = []\nremotes = {dev = ['dev'], down = ['down']}")
	m.script("dev", `printf x >>"$HOME/asked"; echo '`+remoteReport+`'; exec /bin/sleep 600`)
	m.script("down", "echo no route >&2; exit 255")
	test.Has(t, m.look(AskNone).Unknown, "has not answered yet")
	check := func(r Report) {
		test.Equal(t, "the windows", states(r.Chosen(config.Load(m.Paths))), "dev:api waiting question")
		test.Equal(t, "the minutes that it has waited", time.Since(r.Windows[0].Since).Truncate(5*time.Minute), 5*time.Minute)
		test.Equal(t, "the errors", r.Errors, []string{"down is unreachable: no route"})
		test.Equal(t, "what is unknown", r.Unknown, []string{"on dev, no hooks"})
		test.Equal(t, "the whole question", r.Windows[0].Whole, "A or B?")
		test.Equal(t, "what has ended there", r.Unfinished[0].Label+" "+r.Unfinished[0].Doing, "dev:web make")
	}
	check(m.look(AskDue))
	check(m.look(AskDue))
	test.Equal(t, "the connections of two readers", m.asked(), "xx")

	w := StartWatch(t.Context(), m.Paths)
	test.Must(w.Step(config.Load(m.Paths), true))
	test.Eventually(t, func() string {
		r := roster.Read(m.Paths, roster.Now())
		return fmt.Sprint(r.LastAnswer(roster.Remote, "dev").IsFollowed, r.LastAnswer(roster.Remote, "down").IsFollowed)
	}, "true true")
	check(m.look(AskDue))
	test.Equal(t, "the connections with a watch", m.asked(), "xxx")
	w.Stop(false)
	test.Equal(t, "the windows after the watch", states(m.look(AskNone)), "")
}

func TestAStreamTellsOfEachChangeAndOfNoRemote(t *testing.T) {
	m := newMachine(t, "remotes.dev = ['dev']")
	m.script("dev", `printf x >>"$HOME/asked"`)
	m.tell("codex", roster.Event{Kind: roster.Prompt})
	ctx, cancel := context.WithTimeout(t.Context(), test.Patience)
	defer cancel()
	var sent []string
	full := errors.New("full")
	err := Stream(ctx, m.Paths, func(r Report, isNews bool) error {
		if isNews {
			sent = append(sent, states(r))
		}
		if len(sent) == 2 {
			return full
		}
		m.tell("codex", roster.Event{Kind: roster.Life}, question)
		return nil
	})
	test.Equal(t, "it ends with its reader's error", errors.Is(err, full), true)
	test.Equal(t, "the reports", sent, []string{"shop busy", "shop waiting question"})
	test.Equal(t, "the connections", m.asked(), "")
}

func TestOfTwoMachinesThatShareAFolderOnlyOnePublishes(t *testing.T) {
	ours := leaseOf(testhome.New(t, ""))
	theirs := lease{file: ours.file, holder: holderPrefix + "container"}
	theirs.renew(test.Noon)
	ours.renew(test.Noon.Add(leaseTime - 1))
	test.Equal(t, "who holds it", []bool{ours.isHeld, theirs.isHeld}, []bool{false, true})
	ours.renew(test.Noon.Add(leaseTime))
	theirs.renew(test.Noon.Add(leaseTime))
	test.Equal(t, "who holds it after a silence", []bool{ours.isHeld, theirs.isHeld}, []bool{true, false})
	theirs.release()
	test.Equal(t, "its age once the other has left", files.Age(ours.file, test.Noon.Add(leaseTime)), 0)
	ours.release()
}

func TestClaudeCodeIsNotAskedAfterEachHookWhileItsListIsOff(t *testing.T) {
	m := newMachine(t, "")
	m.script("claude", `printf x >>"$HOME/asked"; exit 1`)
	m.write(".claude/settings.json", `{"disableAgentView": true}`)
	for range 3 {
		m.tell(config.ClaudeCode, question)
		m.look(AskDue)
	}
	test.Equal(t, "the questions", m.asked(), "x")
}
