package roster

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/test"
)

// at is a number of seconds after noon.
func at(seconds float64) Moment {
	return Moment{test.Noon, time.Hour}.Add(time.Duration(seconds * float64(time.Second)))
}

// running is a roster whose processes are the keys of a map, with their starts.
func running(processes map[int]string) *Roster {
	return &Roster{FindProcess: func(pid int) (proc.Process, bool) {
		return proc.Process{PID: pid, Start: processes[pid]}, processes[pid] != ""
	}}
}

func describe(windows []Window) (all []string) {
	for _, w := range windows {
		all = append(all, strings.TrimSpace(w.Shown()+" "+w.State+" "+string(w.Reason)))
	}
	return all
}

func asks(seconds float64) Event {
	return Event{Kind: TurnEnd, At: at(seconds), Session: "s", Text: "Which?", Asks: true}
}

func entry(id string, pid int, state string) Entry {
	return Entry{ID: id, PID: pid, Name: id, IsNamed: true, Listing: Listing{State: state}}
}

func TestAListingHoldsForTwoMinutesAndOnlyForItsOwnProfile(t *testing.T) {
	r := running(nil)
	r.List(Answer{Source: "host", Profile: "a", Asked: at(0)}, []Entry{entry("one", 0, Busy)})
	r.List(Answer{Source: "host", Profile: "b", Asked: at(0)}, []Entry{entry("two", 0, Busy)})
	r.List(Answer{Source: "host", Profile: "b", Asked: at(1)}, nil)
	r.List(Answer{Source: "host", Profile: "b", Asked: at(0.5)}, []Entry{entry("overtaken", 0, Busy)})
	r.List(Answer{Source: "host", Profile: "a", Asked: at(60), Trouble: "it failed"}, nil)
	test.Equal(t, "the windows", describe(r.Windows(at(119))), []string{"one busy"})
	test.Equal(t, "the windows later", describe(r.Windows(at(120))), nil)
	test.Equal(t, "the answers that hold", r.Recent(at(121)), []Answer{{Source: "host", Profile: "a", Asked: at(60), Trouble: "it failed"}})
	r.Tidy(at(119))
	test.Equal(t, "the records", len(r.Records), 1)
	r.Tidy(at(120))
	test.Equal(t, "the records later", len(r.Records), 0)
}

func TestAWindowWithHooksStaysWhetherItIsListedOrNot(t *testing.T) {
	r := running(map[int]string{1: "a"})
	for id, pid := range map[string]int{"real": 1, "unseen process": 2} {
		r.Record("host", id, pid).Add(asks(0))
	}
	r.List(Answer{Source: "host", Asked: at(1)}, []Entry{entry("silent", 0, Idle)})
	test.Equal(t, "the windows", describe(r.Windows(at(1))), []string{"host waiting question", "silent idle"})
	test.Equal(t, "those without hooks", describe(r.Unheard("host", at(1))), []string{"silent idle"})
	test.Equal(t, "those of another source", describe(r.Unheard("other", at(1))), nil)
	r.Forget("other")
	test.Equal(t, "the records", len(r.Records), 2)
	r.Forget("host")
	test.Equal(t, "what is left", len(r.Records)+len(r.Answers), 0)
}

func TestWhatAnEndedWindowLeavesBehind(t *testing.T) {
	processes := map[int]string{1: "a", 2: "a", 3: "a", 4: "a"}
	r := running(processes)
	work := Event{Kind: ToolStart, At: at(0), Tool: "Bash", Text: "make"}
	r.Record("host", "1", 1).Add(work)
	r.Record("host", "2", 2).Add(asks(0))
	r.Record("host", "3", 3).Add(Event{Kind: TurnEnd, At: at(0)})
	r.Record("host", "4", 4).Add(work)
	r.Record("host", "4", 4).Add(Event{Kind: SessionEnd, At: at(1)})
	r.Tidy(at(1))
	test.Equal(t, "newly gone while all run", r.HasNewlyGone, false)
	clear(processes)
	r.Tidy(at(2))
	test.Equal(t, "newly gone", r.HasNewlyGone, true)
	test.Equal(t, "the open windows", describe(r.Windows(at(2))), nil)
	unfinished := r.Unfinished()
	test.Equal(t, "what the unfinished did", []string{unfinished[0].Doing, unfinished[1].Doing}, []string{"Bash: make", "Bash: make"})
	test.Equal(t, "the label of one", unfinished[0].Label, "host")
	test.Equal(t, "when they ended", []time.Time{unfinished[0].Since, unfinished[1].Since}, []time.Time{at(2).Time, at(1).Time})

	for _, c := range []struct {
		seconds float64
		records int
	}{{12, 4}, {13, 3}, {2 + keepGone.Seconds(), 3}, {3 + keepGone.Seconds(), 0}} {
		r.Tidy(at(c.seconds))
		test.Equal(t, fmt.Sprint("the records at ", c.seconds), len(r.Records), c.records)
	}
}

func TestOnlySoManyWindowsAreKept(t *testing.T) {
	processes := map[int]string{}
	r := running(processes)
	for pid := 1; pid <= maxWindows+1; pid++ {
		processes[pid] = "a"
		r.Record("host", fmt.Sprint(pid), pid).Add(asks(0))
	}
	r.Tidy(at(0))
	test.Equal(t, "the first open window", r.Records[0].PID, 2)
	clear(processes)
	r.Tidy(at(0))
	test.Equal(t, "the gone windows", len(r.Records), maxGone)
}

func TestWindowsThatLeftNothingBehindCrowdOutNoneThatDid(t *testing.T) {
	processes := map[int]string{1: "a"}
	r := running(processes)
	r.Record("host", "1", 1).Add(Event{Kind: Prompt, At: at(0)})
	for pid := 2; pid <= maxGone+1; pid++ {
		processes[pid] = "a"
		r.Record("host", fmt.Sprint(pid), pid).Add(Event{Kind: TurnEnd, At: at(0)})
	}
	clear(processes)
	r.Tidy(at(1))
	test.Equal(t, "those that ended in the middle of a turn", len(r.Unfinished()), 1)
}

func TestAQuestionComesBackWithItsSession(t *testing.T) {
	for name, c := range map[string]struct {
		source, session string
		isClosed        bool
		want            string
	}{
		"the same session": {"host", "s", true, "Which?"}, "another session": {"host", "t", true, ""},
		"another host": {"other", "s", true, ""}, "a session that is still open": {"host", "s", false, ""},
	} {
		processes := map[int]string{1: "a", 2: "a"}
		r := running(processes)
		r.Record("host", "1", 1).Add(asks(0))
		if c.isClosed {
			processes[1] = "another process"
		}
		rec := r.Record(c.source, "2", 2)
		r.Note(rec, Event{Kind: SessionStart, At: at(9), Session: c.session})
		test.Equal(t, name, derive(rec.Facts()).Said, c.want)
	}
}

func TestWhoComesFirst(t *testing.T) {
	window := func(name string, reason Reason, minutes float64, seen bool) Window {
		return Window{Name: name, Reason: reason, Since: at(-60 * minutes).Time, Seen: seen}
	}
	working := func(name string, minutes float64) Window {
		return Window{Name: name, State: Busy, Need: at(-60 * minutes).Awake}
	}
	dialog := window("dialog", Permission, 0, true)
	dialog.InDialog = true
	limits := Limits{StaleAfter: core.Duration(2 * time.Hour), QuietAfter: core.Duration(10 * time.Minute)}
	windows := []Window{
		working("busy", 10), window("stale", Finished, 121, false), window("done", Finished, 120, false), window("read", Finished, 1, true),
		window("known", Error, 9, true), window("pondered", Question, 1, true), working("hung", 12), {Name: "unhooked", State: Busy},
		window("failed", Error, 500, false), window("new", Question, 1, false), window("old", Question, 9, false), dialog,
	}
	var order []string
	ordered := InOrder(slices.Clone(windows), limits, at(0))
	for _, w := range ordered {
		order = append(order, w.Sign()+w.Name)
	}
	test.Equal(t, "the order", strings.Join(order, " "), "!dialog ?old ?new ✗failed …hung ✓done ?pondered ✗known busy stale read unhooked")
	test.Equal(t, "the quiet one", ordered[4], Window{Name: "hung", State: Busy, Reason: Quiet, Since: at(-720).Time, Need: at(-720).Awake})
	test.Equal(t, "what has lapsed", ordered[9].Lapsed.Reason, Finished)
	test.Equal(t, "what has been read", ordered[10].Lapsed, nil)

	asleep := Moment{at(0).Time.Add(9 * time.Hour), at(0).Awake}
	test.Equal(t, "after sleep", InOrder([]Window{working("busy", 1)}, limits, asleep)[0].Reason, "")
	test.Equal(t, "with no limit", InOrder([]Window{working("busy", 59)}, Limits{}, at(0))[0].Reason, "")
}

func TestHowAMemberIsWorded(t *testing.T) {
	for want, w := range map[string]Window{
		"! warn blocked needs you":                       {State: "blocked"},
		"! warn permission prompt needs your permission": {Reason: Permission, WaitingFor: "permission prompt"},
		"? warn question has a question":                 {Reason: Question, WaitingFor: "input needed"},
		"✗ error error has stopped on an error":          {Reason: Error},
		"✓ ok finished has finished":                     {Reason: Finished},
	} {
		test.Equal(t, "the words", strings.Join([]string{w.Sign(), string(w.Level()), w.Why(), w.Phrase()}, " "), want)
	}
	w := Window{Source: "host", ID: "1", Need: 36}
	test.Equal(t, "the need's id", w.NeedID(), w.Handle()+"-10")
	test.Equal(t, "handles", []bool{IsHandle(w.Handle()), IsHandle("0123"), IsHandle("0123456789abcde;")}, []bool{true, false, false})
	test.Equal(t, "known reasons", []bool{Quiet.IsKnown(), Reason("bored").IsKnown()}, []bool{true, false})
}

func TestALabelIsWhatTellsAWindowFromTheOthers(t *testing.T) {
	for want, records := range map[string][]Record{
		"shop api":                 {{Name: "shop-57", Folder: "/w/shop"}, {Name: "api-1c", Folder: "/w/api"}},
		"billing shop":             {{Name: "billing", IsNamed: true, Folder: "/w/shop"}, {Name: "shop-57", Folder: "/w/shop"}},
		"shop fix":                 {{Folder: "/w/shop", Worktree: "/w/shop"}, {Folder: "/w/shop", Worktree: "/w/shop/wt/fix"}},
		"shop/main shop/fix":       {{Folder: "/a/shop", Branch: "main"}, {Folder: "/b/shop", Branch: "fix"}},
		"shop/web shop-1c":         {{Folder: "/shop/web", Worktree: "/shop"}, {Name: "shop-1c", Folder: "/shop"}},
		"shop/tests shop/docs":     {{Folder: "/shop", Branch: "main", Tab: "tests"}, {Folder: "/shop", Branch: "main", Tab: "docs"}},
		"shop-57 shop-1c":          {{Name: "shop-57", Folder: "/shop", Tab: "a"}, {Name: "shop-1c", Folder: "/shop", Tab: "a"}},
		"twin-1000 twin-1001":      {{Name: "twin", IsNamed: true}, {Name: "twin", IsNamed: true}},
		"shop-00 shop-01":          {{Folder: "/shop"}, {Folder: "/shop"}},
		"devbox:shop shop":         {{Label: "devbox:shop", Folder: "/shop"}, {Folder: "/shop"}},
		"shop shop/main":           {{Name: "shop", IsNamed: true}, {Folder: "/shop", Branch: "main"}},
		"shop/fix shop-01 shop/ci": {{Folder: "/shop", Branch: "fix"}, {Folder: "/shop"}, {Folder: "/shop", Tab: "ci"}},
		"a/shop b/shop":            {{Folder: "/w/a/shop", Branch: "main"}, {Folder: "/w/b/shop", Branch: "main"}},
		"shop/db shop-01":          {{Folder: "/w/shop", Tab: "db"}, {Folder: "/w/shop"}},
	} {
		r := running(nil)
		for i, rec := range records {
			rec.ID, rec.Start = fmt.Sprint(1000+i), "a"
			rec.Add(asks(0))
			r.Records = append(r.Records, &rec)
		}
		var got []string
		for _, w := range r.Windows(at(0)) {
			got = append(got, w.Label)
		}
		test.Equal(t, "the labels", strings.Join(got, " "), want)
	}
}

func TestAWindowKnowsItsWorktreeAndBranch(t *testing.T) {
	p := testhome.New(t, "")
	test.Write(filepath.Join(p.Project, ".git/worktrees/wt/HEAD"), "ref: refs/heads/fix")
	var rec Record
	rec.WorksIn(testhome.Worktree(p).Folder)
	rec.WorksIn("")
	test.Equal(t, "the window", rec, Record{Worktree: testhome.Worktree(p).Folder, Project: p.Project, Branch: "fix"})
}

// stored returns a user's folders with one window, this process, that has had some events a moment ago.
func stored(t *testing.T, events ...Event) paths.Paths {
	p := testhome.New(t, "")
	tell(p, events...)
	return p
}

func tell(p paths.Paths, events ...Event) {
	test.Must(Update(p, func(r *Roster) {
		rec := r.Record("host", "1", os.Getpid())
		rec.Name, rec.IsNamed = "w", true
		for _, e := range events {
			e.At = Now()
			rec.Add(e)
		}
	}))
}

func shown(p paths.Paths) Window { return InOrder(Read(p, Now()).Windows(Now()), Limits{}, Now())[0] }

func TestTheSummaryHasWhatTheRosterSays(t *testing.T) {
	p := stored(t, Event{Kind: SubagentStart, Agent: "a"}, asks(0))
	NoteTitle(p, os.Getpid(), "A title")
	NoteTitle(p, os.Getpid()+1, "Another's")
	tell(p, Event{Kind: SubagentStart, Agent: "b"})
	test.Check(Apply(p, []Window{shown(p)}, See))
	want := shown(p)
	test.Equal(t, "the title", want.Title, "A title")
	want.Source, want.ID = "", ""
	test.Equal(t, "the summary", ReadSummary(p, Now()).Windows, []Window{want})
	test.Check(os.Remove(p.RosterSummary()))
	test.Equal(t, "the summary without its file", ReadSummary(p, Now()).Windows, []Window{want})
}

func TestTheSummaryLapsesWithTheSourcesWord(t *testing.T) {
	p := testhome.New(t, "")
	test.Must(Update(p, func(r *Roster) {
		r.List(Answer{Source: "host", Asked: Now()}, []Entry{entry("listed", 0, Busy)})
		r.List(Answer{Source: "other", Asked: Now(), Trouble: "it\tfailed"}, nil)
		r.List(Answer{Source: Remote, Profile: "down", Asked: Now(), Trouble: "no route", State: "unreachable"}, nil)
		r.List(Answer{Source: Remote, Profile: "up", Asked: Now()}, nil)
		r.List(Answer{Source: Remote, Profile: "blind", Asked: Now(), Notes: []string{"no hooks"}}, nil)
	}))
	s := ReadSummary(p, Now())
	test.Equal(t, "the windows", describe(s.Windows), []string{"listed busy"})
	test.Equal(t, "the trouble", s.Trouble, "it failed")
	test.Equal(t, "the remotes", []string{s.StateOf("down"), s.StateOf("up"), s.StateOf("blind"), s.StateOf("new")},
		[]string{"unreachable", "", "partly known", "connecting"})
	test.Equal(t, "later", ReadSummary(p, Now().Add(trustListing)), Summary{})
	test.Equal(t, "after the machine has started again", ReadSummary(p, Now().Add(-time.Minute)), Summary{})
	test.Equal(t, "the roster then", len(Read(p, Now().Add(-time.Minute)).Answers), 0)
}

func TestSeeingAndDismissingLastUntilSomethingNewHappens(t *testing.T) {
	p := stored(t, asks(0))
	first := shown(p)
	test.Check(Apply(p, []Window{first, {Source: "gone"}}, See, Visit))
	test.Equal(t, "seen", shown(p).Seen, true)
	test.Equal(t, "visited", shown(p).Visited != 0, true)

	tell(p, Event{Kind: Prompt}, asks(0))
	test.Check(Apply(p, []Window{first}, See, Dismiss))
	test.Equal(t, "the next question", describe([]Window{shown(p)}), []string{"w waiting question"})
	test.Equal(t, "the next question is seen or visited", shown(p).Seen || shown(p).Visited != 0, false)
	test.Check(Apply(p, []Window{shown(p)}, Dismiss))
	test.Equal(t, "once dismissed", describe([]Window{shown(p)}), []string{"w idle"})

	tell(p, Event{Kind: Prompt})
	quiet := func() Window {
		return InOrder(Read(p, Now()).Windows(Now()), Limits{QuietAfter: 1}, Now().Add(time.Second))[0]
	}
	test.Check(Apply(p, []Window{shown(p)}, Dismiss))
	test.Equal(t, "a window that was not on the list", quiet().Reason, Quiet)
	test.Check(Apply(p, []Window{quiet()}, Dismiss))
	test.Equal(t, "a quiet one once dismissed", describe([]Window{quiet()}), []string{"w busy"})
	tell(p, Event{Kind: Life})
	test.Equal(t, "its next silence", quiet().Reason, Quiet)
}

func TestWhatIsSeenOrDismissedHidesNothingThatComesLater(t *testing.T) {
	const asked, dialog = "turn end text=Which ?", "dialog agent=a tool=Bash"
	for _, c := range []struct {
		before      string
		mark        Mark
		after, want string
	}{
		{dialog, Dismiss, "life", "idle"},
		{dialog, Dismiss, "dialog agent=b tool=Edit", "waiting permission Edit"},
		{dialog + "; dialog agent=b", Dismiss, "listed state=waiting", "idle"},
		{asked + "; " + dialog, Dismiss, "tool end agent=a", "idle"},
		{asked, Dismiss, "prompt automatic", "busy"},
		{asked, Dismiss, "prompt automatic; turn end text=Done", "idle finished Done"},
		{asked, Dismiss, "prompt automatic; turn failure text=Overloaded", "waiting error Overloaded"},
		{asked + "; prompt automatic; turn end", Dismiss, "life", "idle"},
		{asked, See, "prompt automatic; turn end", "waiting question Which seen"},
		{asked, See, "prompt automatic; turn failure text=Overloaded", "waiting error Overloaded"},
		{asked + "; prompt automatic; turn failure text=Overloaded", See, "life", "waiting error Overloaded"},
		{dialog, See, "dialog agent=b tool=Edit", "waiting permission Bash seen"},
	} {
		story := c.before + "; " + c.after
		var rec Record
		for i, e := range events(story) {
			rec.Add(e)
			if i == strings.Count(c.before, ";") {
				c.mark(&rec, rec.window(rec.Facts()))
			}
		}
		w := rec.window(rec.Facts())
		got := strings.Fields(w.State + " " + string(w.Reason) + " " + w.Said + map[bool]string{true: " seen"}[w.Seen])
		test.Equal(t, story, strings.Join(got, " "), c.want)
	}
}

func TestAReusedProcessIDInheritsNothing(t *testing.T) {
	p := stored(t, asks(0))
	earlier := filepath.Join(p.Windows(), "topics", fmt.Sprint(os.Getpid(), "-earlier"))
	test.Write(paths.RegistryIn(earlier), "")
	test.Must(Update(p, func(r *Roster) { r.Records[0].Start = "earlier" }))
	test.Equal(t, "the windows", describe(ReadSummary(p, Now()).Windows), nil)
	test.Equal(t, "their topics", files.Glob(p.Windows(), "topics/*"), nil)
	tell(p, Event{Kind: SessionStart})
	test.Equal(t, "the new window", describe([]Window{shown(p)}), []string{"w idle"})
}

func TestADamagedRosterCountsAsEmpty(t *testing.T) {
	for _, text := range []string{"{", `{"version":2,"windows":[null]}`, `{"version":2,"answers":[null]}`, `{"version":9,"windows":[{}]}`} {
		p := testhome.New(t, "")
		test.Write(p.Roster(), text)
		tell(p, asks(0))
		test.Equal(t, text, describe(Read(p, Now()).Windows(Now())), []string{"w waiting question"})
	}
}

func TestADamagedRosterIsNotCalm(t *testing.T) {
	lost := []string{"w may still need you, but its record was damaged; give it a prompt or close it"}
	for kind, want := range map[Kind][]string{TurnFailure: lost, Prompt: nil} {
		p := stored(t, Event{Kind: kind})
		test.Write(p.Roster(), "{")
		test.Equal(t, "what a reader has lost", Read(p, Now()).Losses(), want)
		test.Must(Update(p, func(r *Roster) {
			r.List(Answer{Source: "host", Asked: Now()}, []Entry{entry("1", os.Getpid(), Idle)})
			r.Record("host", "2", os.Getppid()).Add(Event{Kind: Prompt, At: Now()})
		}))
		test.Equal(t, "the line's trouble", ReadSummary(p, Now()).Trouble, strings.Join(want, ""))
		ended := Read(p, Now())
		ended.FindProcess = running(nil).FindProcess
		ended.Tidy(Now())
		test.Equal(t, "once it has ended", ended.Losses(), nil)
		tell(p, Event{Kind: Prompt})
		test.Equal(t, "once it has been heard", Read(p, Now()).Losses(), nil)
	}
}

func TestARosterFromBeforeTheMachineStartedKeepsOnlyKnownProcesses(t *testing.T) {
	p := stored(t, asks(0))
	list := func(r *Roster) { r.List(Answer{Source: "other", Asked: Now()}, []Entry{entry("listed", 0, Busy)}) }
	written := test.Must(Update(p, list)).Written
	test.Equal(t, "the records for a reader that is a moment behind", len(read(p, Moment{Awake: written - lateArrival}).Records), 2)
	after := read(p, Moment{Awake: written - lateArrival - 1})
	test.Equal(t, "the windows", describe(after.Windows(Now())), []string{"w waiting question"})
}

func TestARemotesWindowKeepsWhatItIsCalledThere(t *testing.T) {
	r := running(nil)
	listed := []Entry{{ID: "1", Origin: "codex", Label: "devbox:api", Title: "Mend the cart", Listing: Listing{State: Busy}}}
	r.List(Answer{Source: Remote, Profile: "devbox", Asked: at(0)}, listed)
	r.List(Answer{Source: "host", Asked: at(0)}, nil)
	r.Forget("host")
	w := r.Windows(at(0))[0]
	test.Equal(t, "its names", []string{w.Remote, w.Source, w.Label, w.Title}, []string{"devbox", "codex", "devbox:api", "Mend the cart"})
	test.Equal(t, "the answers", r.Recent(at(0)), []Answer{{Source: Remote, Profile: "devbox", Asked: at(0)}})
}

func TestASessionEndsBeforeItsProcess(t *testing.T) {
	r := running(map[int]string{1: "a"})
	rec := r.Record("host", "s", 1)
	rec.IsSession = true
	rec.Add(asks(0))
	rec.Add(Event{Kind: SessionEnd, At: at(1)})
	r.Tidy(at(2))
	test.Equal(t, "gone while a hook may still come", r.HasNewlyGone, false)
	r.Tidy(at(12))
	test.Equal(t, "gone", rec.Gone, at(12).Time)
}

func TestAQuestionOfAWindowThatWasKilledAtOnceComesBack(t *testing.T) {
	for pid, want := range map[int]string{1: "Which?", 0: ""} {
		r := running(map[int]string{2: "a"})
		r.Record("host", "1", pid).Add(asks(0))
		rec := r.Record("host", "2", 2)
		r.Note(rec, Event{Kind: SessionStart, At: at(9), Session: "s"})
		test.Equal(t, fmt.Sprint("the question of process ", pid), derive(rec.Facts()).Said, want)
	}
}

func TestTheClocksAreSteadyUnlessOneHasJumped(t *testing.T) {
	for jump, want := range map[time.Duration]bool{0: true, time.Second - 1: true, time.Second: false, -time.Second: false} {
		later := at(60)
		later.Time = later.Time.Add(jump)
		test.Equal(t, jump.String(), later.IsSteadySince(at(0)), want)
	}
	test.Equal(t, "a moment is after itself", at(0).After(at(0)), false)
}

// Each fixture has windows whose processes are given the id and the start of this one.
func TestStoredRostersOpen(t *testing.T) {
	self, _ := proc.Find(os.Getpid())
	fixtures := map[string]func(paths.Paths) string{"roster-v1.json": paths.Paths.RosterV1, "roster-v2.json": paths.Paths.Roster}
	for fixture, file := range fixtures {
		p := testhome.New(t, "")
		text := strings.NewReplacer(`"pid":0`, fmt.Sprint(`"pid":`, self.PID), "START", self.Start).
			Replace(string(test.Must(os.ReadFile("testdata/" + fixture))))
		test.Write(file(p), text)
		var got []string
		for _, w := range test.Must(Update(p, func(*Roster) {})).Windows(Now()) {
			hasWords := strings.Contains(w.Said, "said")
			got = append(got, fmt.Sprint(filepath.Base(w.Folder), " ", w.State, " ", w.Reason, " ", w.Subagents, " ", hasWords))
		}
		test.Equal(t, fixture, got, []string{
			"asks waiting question 0 true", "failed waiting error 0 true", "done idle finished 0 true", "dialog waiting permission 0 false",
			"works busy  0 false", "delegates busy  1 false",
		})
		if file(p) == p.RosterV1() {
			test.Equal(t, "the earlier file", string(test.Must(os.ReadFile(file(p)))), text)
		}
	}
}

func TestAWindowThatEndsWhileItWaitsForATaskIsUnfinished(t *testing.T) {
	for isAwaited, want := range map[bool]int{true: 1, false: 0} {
		processes := map[int]string{1: "a"}
		r := running(processes)
		r.Record("host", "1", 1).Add(Event{Kind: TurnEnd, At: at(0), Tasks: []Task{{ID: "t", Background: true, Awaited: isAwaited}}})
		clear(processes)
		r.Tidy(at(1))
		test.Equal(t, fmt.Sprint("the unfinished, if the task is awaited: ", isAwaited), len(r.Unfinished()), want)
	}
}
