package roster

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/internal/test"
)

// events reads a story such as "prompt turn=1; +0.1 tool start call=a text=make".
// Each event is three seconds after the last, unless it says.
func events(story string) (all []Event) {
	now := 0.0
	for part := range strings.SplitSeq(story, "; ") {
		var e Event
		var kind []string
		pause := 3.0
		for word := range strings.FieldsSeq(part) {
			name, value, isSetting := strings.Cut(word, "=")
			texts := map[string]*string{
				"session": &e.Session, "turn": &e.Turn, "agent": &e.Agent, "call": &e.Call, "tool": &e.Tool, "text": &e.Text, "digest": &e.Digest,
				"state": &e.Listing.State, "folder": &e.Folder,
			}
			switch {
			case word[0] == '+':
				pause = test.Must(strconv.ParseFloat(word, 64))
			case texts[name] != nil && isSetting:
				*texts[name] = value
			case name == "touched":
				e.Listing.Touched = at(test.Must(strconv.ParseFloat(value, 64))).Time
			case name == "cron":
				e.Scheduled = append(e.Scheduled, value)
			case isSetting:
				awaited := name == "subagent" || name == "shell"
				e.Tasks = append(e.Tasks, Task{ID: value, Text: name, Subagent: name == "subagent", Background: true, Awaited: awaited})
			case word == "?":
				e.Asks = true
			case word == "inferred":
				e.Inferred = true
			case word == "automatic":
				e.Automatic = true
			default:
				kind = append(kind, word)
			}
		}
		if state := e.Listing.State; state == Waiting || state == "blocked" {
			e.Listing.Reason, e.Listing.InDialog = Permission, true
		}
		now += pause
		e.Kind, e.At = Kind(strings.Join(kind, " ")), at(now)
		all = append(all, e)
	}
	return all
}

func factsOf(all []Event) Facts {
	var rec Record
	for _, e := range all {
		rec.Add(e)
	}
	return rec.Facts()
}

func state(f Facts) string {
	if f.Closed {
		return "closed"
	}
	w := derive(f)
	return strings.Join(strings.Fields(fmt.Sprint(w.State, " ", w.Reason, " ", w.Words(), " ", strings.Repeat("+", f.subagents()))), " ")
}

const makeDialog = "prompt; tool start call=1 tool=Bash text=make; +0.01 dialog tool=Bash text=make"

var stories = map[string]string{
	"session start":                            "idle",
	"prompt":                                   "busy",
	"prompt; turn end text=Done":               "idle finished Done",
	"prompt; turn end text=Which ?":            "waiting question Which",
	"prompt; turn failure text=Overloaded":     "waiting error Overloaded",
	"turn failure text=Overloaded; prompt":     "busy",
	"prompt; interrupt":                        "idle",
	"prompt; turn end text=Which ?; interrupt": "waiting question Which",
	"prompt; pause text=Limit":                 "busy Limit",
	"prompt; pause; listed state=idle":         "busy It will go on by itself.",
	"pause text=Limit; listed state=busy":      "busy Limit",
	"pause text=Limit; prompt automatic":       "busy",
	"pause text=Limit; interrupt":              "idle",
	"prompt; turn end agent=a":                 "busy",

	// What it is doing.
	"prompt; tool start call=1 tool=Read text=a; tool start call=2 tool=Bash text=make; tool end call=2": "busy Read: a",
	"prompt; tool start call=1 tool=Read text=a; tool end call=1":                                        "busy Read: a",
	"prompt; tool end call=1 tool=Read; +0.01 tool start call=1 tool=Read; turn end; prompt":             "busy",
	"turn end text=Done; tool start tool=Bash":                                                           "busy Bash",
	"turn end text=Done; tool end tool=Bash":                                                             "idle finished Done",
	"turn end text=Done; tool start agent=a":                                                             "idle finished Done",

	// A list that lags, and a dialog that is held back while the person types.
	"prompt; tool end shell=s; listed state=idle; +2 listed state=busy; turn end shell=s":              "busy shell",
	"prompt; subagent start agent=a; interrupt; +0.1 tool end subagent=a":                              "busy subagent +",
	"dialog agent=a call=1 tool=Edit; prompt; listed state=waiting; tool end agent=a call=2; tool end": "waiting permission Edit",

	// A dialog lasts until the call that has opened it ends.
	makeDialog:                                     "waiting permission Bash: make",
	makeDialog + "; tool end call=1":               "busy Bash: make",
	makeDialog + "; dialog end":                    "busy Bash: make",
	makeDialog + "; tool end call=2 tool=Bash":     "waiting permission Bash: make",
	makeDialog + "; tool end tool=Bash text=other": "waiting permission Bash: make",
	makeDialog + "; tool end tool=Read text=make":  "waiting permission Bash: make",
	makeDialog + "; tool end agent=a":              "waiting permission Bash: make",
	makeDialog + "; dialog tool=Edit text=a":       "waiting permission Bash: make",
	makeDialog + "; interrupt":                     "idle",
	makeDialog + "; turn end text=Done":            "idle finished Done",
	makeDialog + "; listed state=busy":             "busy Bash: make",
	makeDialog + "; listed state=idle":             "idle",
	makeDialog + "; listed":                        "waiting permission Bash: make",

	"dialog tool=Bash; turn end text=Done; dialog end tool=Bash inferred":            "idle finished Done",
	"dialog; tool end call=1 tool=Edit":                                              "busy Edit",
	"dialog call=1 tool=Ask text=Which ?; tool end call=1":                           "busy",
	"dialog tool=Ask text=Which ?":                                                   "waiting question Which",
	"dialog tool=Bash text=make; +0.01 tool start call=1 tool=Bash text=make":        "waiting permission Bash: make",
	"dialog tool=Bash; +0.01 tool start call=1 tool=Bash; tool end call=2":           "waiting permission Bash",
	"dialog tool=Bash; tool start call=1 tool=Bash; tool end call=2":                 "busy Bash",
	"prompt; tool end call=1; +0.01 dialog call=1":                                   "busy",
	"prompt; dialog agent=a tool=Bash; turn end text=Done":                           "waiting permission Bash",
	"turn end text=Done; dialog agent=a tool=Bash; subagent end agent=a":             "idle finished Done",
	"turn end text=Done; subagent end agent=a; +0.01 dialog agent=a":                 "idle finished Done",
	"turn end text=Done; subagent end agent=a; dialog agent=a":                       "waiting permission",
	"dialog agent=a; prompt":                                                         "busy",
	"dialog agent=a; +0.01 prompt":                                                   "waiting permission",
	"dialog agent=a; prompt automatic":                                               "waiting permission",
	"prompt; subagent start agent=a; dialog agent=a; interrupt":                      "idle",
	"prompt; subagent start agent=a; tool end subagent=a; dialog agent=a; interrupt": "waiting permission +",

	// What only a list tells.
	"listed state=offline":                                           "offline",
	"listed state=blocked":                                           "blocked permission",
	"prompt; listed state=waiting":                                   "waiting permission",
	"prompt; listed state=waiting; dialog tool=Bash":                 "waiting permission Bash",
	"prompt; listed state=waiting; tool end tool=Bash":               "busy Bash",
	"prompt; listed state=waiting; listed state=busy":                "busy",
	"turn end text=Which ?; listed state=blocked":                    "waiting question Which",
	"turn end text=Which ?; listed state=waiting":                    "waiting permission",
	"turn end text=Which ?; listed state=busy":                       "busy",
	"turn end text=Which ?; listed state=busy; listed state=idle":    "waiting question Which",
	"listed state=busy; turn end text=Which ?":                       "waiting question Which",
	makeDialog + "; +0.1 listed state=busy; listed state=waiting":    "waiting permission Bash: make",
	makeDialog + "; listed state=busy; listed state=waiting":         "waiting permission Bash: make",
	"prompt; +0.1 listed state=idle touched=1":                       "busy",
	"prompt; +0.1 listed state=idle touched=60":                      "busy",
	"prompt; +1 listed state=idle touched=3.5":                       "idle",
	"prompt; +0.1 listed state=idle":                                 "idle",
	"prompt; listed state=idle touched=1":                            "idle",
	"turn end text=Done server=d; listed state=busy":                 "idle finished Done",
	"turn end text=Done subagent=a; listed state=idle":               "idle finished Done +",
	"turn end subagent=a; listed state=busy; subagent end agent=a":   "idle finished",
	"listed state=idle; turn end text=Done subagent=a":               "busy subagent +",
	"subagent end agent=a; turn end text=Done; +0 listed state=idle": "idle finished Done",

	"prompt; tool end server=s; listed state=idle; +1 listed state=busy": "busy",
	"prompt; tool end server=s; listed state=idle; listed state=busy":    "idle",

	makeDialog + "; +0.1 listed state=idle; +1 listed state=waiting":    "waiting permission Bash: make",
	makeDialog + "; +0.1 listed state=idle; +2.01 listed state=waiting": "waiting permission",
	makeDialog + "; +0.1 listed state=busy; +1 listed state=busy":       "busy Bash: make",
	"prompt; +2 listed state=idle touched=1":                            "idle",

	// Tasks in the background.
	"prompt turn=1; interrupt; +0.01 tool end turn=1 shell=s":                                         "idle",
	"prompt turn=1; interrupt; +0.01 tool end turn=1 agent=a shell=s":                                 "busy shell",
	"prompt; turn end subagent=a; subagent end agent=b automatic; subagent end agent=a":               "idle finished",
	"prompt; turn end subagent=a; subagent end agent=a automatic":                                     "busy",
	"prompt; subagent end agent=a; +2 dialog agent=a":                                                 "waiting permission",
	"prompt; tool end call=1; +1 tool start call=2; +0.5 dialog call=1":                               "busy",
	"prompt; tool end call=1 tool=Read; +0.01 tool start call=1 tool=Read; tool end call=2 tool=Bash": "busy Bash",
	"prompt; turn end shell=s":                                              "busy shell",
	"prompt; turn end shell=s; prompt; turn end text=Done shell=s":          "idle finished Done",
	"prompt; turn end shell=s; prompt automatic; turn end shell=s":          "busy shell",
	"prompt; turn end subagent=a; prompt; turn end subagent=a":              "busy subagent +",
	"prompt; turn end text=Which ? subagent=a":                              "waiting question Which +",
	"prompt; subagent start agent=a; turn end text=Done":                    "idle finished Done",
	"prompt; subagent start agent=a; turn end text=Done teammate=a":         "idle finished Done",
	"prompt; subagent end agent=a; +0.01 turn end text=Done subagent=a":     "idle finished Done",
	"prompt; subagent end agent=a; +0.01 subagent start agent=a":            "busy",
	"prompt; subagent end agent=a; subagent start agent=a":                  "busy +",
	"prompt; tool end shell=s; interrupt":                                   "idle",
	"turn end text=Done; subagent start agent=a":                            "busy a task in the background +",
	"prompt; turn end subagent=a subagent=b; subagent end agent=a; +1 life": "busy subagent +",

	// Only a person answers a question.
	"turn end text=Which ?; prompt":                                                      "busy",
	"turn end text=Which ?; prompt automatic":                                            "waiting question Which",
	"turn end text=Which ?; prompt automatic; turn failure":                              "waiting question Which",
	"turn end text=Which ? cron=c; prompt digest=c; turn end text=Done":                  "waiting question Which",
	"turn end text=Which ? cron=c; prompt digest=d; turn end text=Done":                  "idle finished Done",
	"prompt turn=1; prompt turn=2 automatic; +0.01 turn end turn=1 text=Which ?":         "waiting question Which",
	"prompt turn=1; prompt turn=2; +0.01 turn end turn=1 text=Which ?":                   "busy",
	"prompt turn=1; prompt turn=2 automatic; +0.01 turn end turn=1 text=Done":            "busy",
	"prompt turn=1; prompt turn=2; +0.01 dialog turn=1":                                  "busy",
	"turn end turn=1 text=Which ?; +0.01 prompt turn=1 digest=a":                         "waiting question Which",
	"turn end turn=1 text=Which ?; turn end turn=2 text=Done; +0.01 prompt turn=2":       "idle finished Done",
	"turn end turn=1 text=Done; tool end turn=2":                                         "busy",
	"prompt turn=1 digest=a; prompt turn=1 digest=b; turn end turn=1 ?; turn end turn=2": "idle finished",
	"prompt turn=1 digest=a; prompt turn=1 digest=a; turn end turn=1 ?; turn end turn=2": "waiting question",

	"prompt turn=1 digest=a; prompt turn=1 digest=b; turn end turn=1 ?; listed state=busy; listed state=idle": "idle",
	"prompt turn=1 digest=a; prompt turn=1 digest=b; tool end turn=1; turn end turn=1 ?; turn end turn=2":     "waiting question",
	"prompt turn=1 digest=a; prompt turn=1 digest=b automatic; turn end turn=1 ?; turn end turn=2":            "waiting question",

	"prompt turn=1 digest=a; prompt turn=1 digest=b; turn end turn=1; prompt turn=2; turn end turn=2 ?; listed state=busy; " +
		"listed state=idle": "idle",
	"prompt turn=1 digest=a; prompt turn=1 digest=b; turn end turn=1; listed state=idle; prompt turn=2; turn end turn=2 ?; " +
		"listed state=busy; listed state=idle": "waiting question",

	"prompt turn=1 digest=a; prompt turn=1 digest=b; turn end turn=1; listed state=busy; prompt turn=2 digest=c; turn end turn=2 ?; " +
		"turn end turn=3": "idle finished",
	"prompt turn=1 digest=a; prompt turn=1 digest=b; turn end turn=1 ?; prompt turn=2 automatic; turn end turn=2": "waiting question",

	// Sessions.
	"turn end session=s ?; session reset session=s":                         "idle",
	"turn end session=s ?; session start session=t":                         "idle",
	"turn end session=s ?; session start session=s":                         "waiting question",
	"prompt session=s; prompt session=t; +0.01 session reset session=s":     "busy",
	"prompt session=s; prompt session=t; +0.01 session end session=u":       "busy",
	"prompt session=s; session start session=t; +0.01 turn end session=s ?": "idle",
	"prompt session=s; session start session=t; prompt session=s":           "busy",
	"prompt; session end":                    "closed",
	"prompt; session end; +0.01 turn end":    "closed",
	"turn end ?; session end; session start": "idle",
	"prompt session=s turn=1; session reset session=s; +0.01 turn end turn=1 text=x": "idle",
}

func TestWhatTheFactsAddUpTo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for story, want := range stories {
		all := events(story)
		test.Equal(t, story, state(factsOf(all)), want)
		if strings.Contains(story, "+0 ") {
			continue // Events of one moment keep the order of their arrival.
		}
		twice := slices.Concat(all, all)
		random.Shuffle(len(twice), func(i, j int) { twice[i], twice[j] = twice[j], twice[i] })
		test.Equal(t, story+", shuffled and doubled", state(factsOf(twice)), want)
	}
}

func TestEventsSettleOnceNoEarlierOneCanCome(t *testing.T) {
	var rec Record
	for _, e := range events("prompt; turn end ?") {
		rec.Add(e)
	}
	rec.settle(at(16))
	test.Equal(t, "the recent events", len(rec.Recent), 1)
	rec.Add(Event{Kind: SessionEnd, At: at(2)})
	test.Equal(t, "after one that is too late", state(rec.Facts()), "waiting question")
	rec.Add(Event{Kind: SessionEnd, At: at(2), IsRead: true})
	test.Equal(t, "after one from a transcript", state(rec.Facts()), "closed")
	for range 2 * maxRecent {
		rec.Add(Event{Kind: Life, At: at(16)})
	}
	rec.settle(at(16))
	test.Equal(t, "the recent events of a flood", len(rec.Recent), maxRecent)
}

func TestAWindowsFactsAreBounded(t *testing.T) {
	story := "dialog agent=first tool=Bash"
	for i := range 100 {
		story += fmt.Sprintf("; +0 prompt automatic turn=%d; +0 tool start agent=a call=%[1]d tool=Read; +0 subagent start agent=%[1]d", i)
	}
	f := factsOf(events(story))
	test.Equal(t, "the calls", len(f.Calls), maxCalls)
	test.Equal(t, "the tasks", len(f.Tasks), MaxTasks)
	test.Equal(t, "the former ids", len(f.Former), maxFormer)
	test.Equal(t, "the dialog", derive(f).Said, "Bash")
}

func TestSinceWhen(t *testing.T) {
	for story, want := range map[string]float64{
		"prompt; tool start; tool end": 3, "prompt; tool start; dialog; listed state=waiting": 9, "prompt; turn end; listed state=idle": 6,
		"listed state=busy; listed state=busy": 3, "listed state=busy; listed state=idle touched=5": 5,
		"listed state=busy; turn end; listed state=busy": 9,
	} {
		test.Equal(t, story, derive(factsOf(events(story))).Since, at(want).Time)
	}
	f := factsOf(events("tool start call=1 folder=/shop; tool start folder=/other; tool end call=1"))
	test.Equal(t, "where commands began", []string{f.StartFolder("1"), f.StartFolder(""), f.StartFolder("2")}, []string{"/shop", "", ""})
}

func TestWhichTouchesOfTheHintTheHooksExplain(t *testing.T) {
	const listed = "listed state=idle touched=1; "
	for story, explained := range map[string][2]float64{
		listed + "prompt":                 {5.6, 6.12},
		listed + "prompt; tool start":     {5.6, 9.12},
		listed + "prompt; dialog":         {8.6, 9.12},
		listed + "prompt; turn end":       {8.88, 9.4},
		listed + "subagent start agent=a": {1, 1},
		"prompt; listed touched=5":        {5, 5},
	} {
		f, first, last := factsOf(events(story)), at(explained[0]).Time.Round(time.Millisecond), at(explained[1]).Time.Round(time.Millisecond)
		got := []bool{f.Explain(first.Add(-time.Millisecond)), f.Explain(first), f.Explain(last), f.Explain(last.Add(time.Millisecond))}
		test.Equal(t, story, got, []bool{false, true, true, false})
	}
	for _, story := range []string{
		listed + "prompt; dialog; +0.1 listed state=busy touched=9.1",
		"dialog agent=a; listed state=busy touched=1; prompt", "dialog; listed state=waiting touched=6.1; +0.1 tool end",
		"prompt; turn end", listed + "prompt; dialog; +0 dialog agent=a", listed + "+1 prompt turn=1 digest=a; prompt turn=1 digest=b; turn end",
	} {
		all := events(story)
		test.Equal(t, story, factsOf(all).Explain(all[len(all)-1].At.Time), false)
	}
}
