package recap

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func TestARecapTellsEachTopicsStory(t *testing.T) {
	ago := func(minutes time.Duration) time.Time { return test.Noon.Add(-minutes * time.Minute) }
	entry := func(minutes time.Duration, name, value string, level core.Level) history.Entry {
		return history.NewEntry(core.Topic{Name: name, Value: value, Level: level}, "", "check", ago(minutes))
	}
	r := build(
		[]roster.Window{
			{Name: "shop", State: roster.Waiting, Reason: roster.Question, Said: "Which?", Since: ago(12)},
			{Name: "web", Reason: roster.Finished, Said: "Deployed.", Since: ago(3)}, {Name: "idle"},
		},
		past{live: []core.Topic{
			{Name: "ci", Value: "40/50", Level: core.Error, Updated: ago(5)},
			{Name: "job", Value: "running", Updated: ago(30), Expect: core.Duration(10 * time.Minute)},
		}, entries: []history.Entry{
			entry(900, "ci", "41/50", core.Error), entry(800, "old", "✗", core.Error), entry(700, "old", "✓", core.OK),
			entry(50, "lint", "✗ lint", core.Error), entry(45, "lint", "lint ran", core.Info), entry(40, "lint", "✓ lint", core.OK),
			entry(20, "build", "✓ build", core.OK), entry(5, "ci", "40/50", core.Error),
		}, output: func(t core.Topic) string { return map[string]string{"ci": "1\n2\n3\n4"}[t.Name] }}, ago(60), test.Noon)
	test.Equal(t, "the recap", r.Text(80, test.Noon), `Needs you
  ? shop  for 12m  question: Which?
Still broken
  ✗ ci   for 15h  40/50
      2
      3
      4
  ✗ job  for 20m  running (overdue)
Broke and recovered
  ✓ lint  40m ago  ✓ lint, after 10m of ✗ lint
Finished
  ✓ web    3m ago   Deployed.
  ✓ build  20m ago  ✓ build
`)
}

func TestARecapFitsOneScreenAndIsCalmOnlyWhenItKnows(t *testing.T) {
	many := slices.Repeat([]Item{{Topic: "t", Output: "1\n2\n3\n4"}}, 50)
	text := Recap{NeedsYou: make([]roster.Window, 50), Broken: many, Recovered: many, Finished: many}.Text(80, test.Noon)
	test.Equal(t, "whether it fits", strings.Count(text, "\n") <= 30, true)
	test.Equal(t, "the sections that are cut", strings.Count(text, "more, which --json lists"), 4)
	test.Has(t, Recap{}.Text(80, test.Noon), "Nobody needs you")
	test.Has(t, Recap{Unknown: []string{"no hooks"}}.Text(80, test.Noon), "It cannot be known", "no hooks")
	test.Equal(t, "a recap that does not know", Recap{Errors: []string{"no answer"}}.Text(80, test.Noon), "error: no answer\n")
}

func TestAWindowThatFinishedWhileYouWereAwayIsInTheRecap(t *testing.T) {
	finished := func(name string, hours time.Duration) roster.Window {
		return roster.Window{Name: name, Reason: roster.Finished, Said: "Deployed.", Since: test.Noon.Add(-hours * time.Hour)}
	}
	windows := roster.InOrder([]roster.Window{finished("web", 3), finished("docs", 13)},
		roster.Limits{StaleAfter: core.Duration(time.Hour)}, roster.Moment{Time: test.Noon})
	r := build(windows, past{}, test.Noon.Add(-UsualPeriod), test.Noon)
	test.Equal(t, "the recap", r.Text(80, test.Noon), "Finished\n  ✓ web  3h ago  Deployed.\n")
}

func TestASectionSaysHowManyRowsItLeavesOut(t *testing.T) {
	for count, want := range map[int]string{screenRows: "", screenRows + 2: "and 2 more, which --json lists\n"} {
		_, rest, _ := strings.Cut(Recap{Finished: make([]Item, count)}.Text(80, test.Noon), "… ")
		test.Equal(t, fmt.Sprint("the end of ", count, " rows"), rest, want)
	}
}

func TestARecapIsGatheredFromTheStoreAndSaysWhatItLacks(t *testing.T) {
	t.Setenv("PATH", "")
	testhome.NewUser(t)
	r := Gather(t.Context(), testhome.New(t, "history = false"), time.Hour)
	test.Equal(t, "how far it looks back", time.Since(r.Since).Round(time.Hour), time.Hour)
	test.Equal(t, "its errors", r.Errors, []string{"history = false in the config, so what recovered is not known"})
	r.Unknown = []string{"no hooks"}
	test.Has(t, r.Text(80, test.Noon), "It cannot be known")
}

func TestSpareRowsGoToTheWorstSection(t *testing.T) {
	items := func(name string, count int) []Item { return slices.Repeat([]Item{{Topic: name}}, count) }
	for name, c := range map[string]struct{ broken, wantBroken, wantFinished int }{
		"five errors":  {5, 5, 11},
		"fifty errors": {50, 13, 3},
	} {
		text := Recap{Broken: items("ci", c.broken), Finished: items("job", 50)}.Text(80, test.Noon)
		test.Equal(t, "the broken rows with "+name, strings.Count(text, "✗ ci"), c.wantBroken)
		test.Equal(t, "the finished rows with "+name, strings.Count(text, "✓ job"), c.wantFinished)
	}
}

func TestAnErrorThatBecomesAWarningGetsNoTick(t *testing.T) {
	entries := []history.Entry{
		history.NewEntry(core.Topic{Name: "ci", Value: "3 failing", Level: core.Error}, "", "cli", test.Noon.Add(-time.Minute)),
		history.NewEntry(core.Topic{Name: "ci", Value: "2 failing", Level: core.Warn}, "", "cli", test.Noon),
	}
	test.Has(t, build(nil, past{entries: entries}, test.Noon.Add(-time.Hour), test.Noon).Text(80, test.Noon), "⚠ ci")
}

func TestAJobThatRunsAgainIsBrokenUntilItPasses(t *testing.T) {
	running := core.Topic{Name: "job", Value: "job running", Updated: test.Noon}
	entries := []history.Entry{
		history.NewEntry(core.Topic{Name: "job", Value: "✗ job", Level: core.Error}, "", "run", test.Noon.Add(-time.Minute)),
		history.NewEntry(running, "", "run", test.Noon),
	}
	p := past{live: []core.Topic{running}, entries: entries, output: func(core.Topic) string { return "" }}
	test.Equal(t, "the recap", build(nil, p, test.Noon, test.Noon).Text(80, test.Noon), "Still broken\n  ✗ job  for 1m  job running\n")
}
