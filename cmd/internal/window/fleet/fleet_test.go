package fleet

import (
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/test"
)

var noon = time.Date(2026, 4, 17, 12, 0, 0, 0, time.UTC)

func TestASuspendedWatcherIsReplaced(t *testing.T) {
	state := t.TempDir()
	first, second := newLease(state), newLease(state)
	second.id += "b"
	defer first.release()
	for _, step := range []struct {
		who    *lease
		second time.Duration
		holds  bool
	}{
		{first, 0, true}, {second, 1, false}, {first, 5, true}, {second, 12, false}, {second, 13, true}, {first, 14, false}, {second, 15, true},
	} {
		if step.who.hold(noon.Add(step.second*time.Second)) != step.holds {
			t.Fatalf("at second %d", step.second)
		}
	}
	second.release()
	if !first.hold(noon.Add(16 * time.Second)) {
		t.Error("a lease that was given up is not taken at once")
	}
}

func TestOnlyALongWaitIsAnAlertAndItsWordsStayUnlessQuoted(t *testing.T) {
	members := []roster.Member{
		{Name: "long", State: roster.Waiting, Reason: roster.Question, Said: "Which?", Since: noon.Add(-6 * time.Minute)},
		{Name: "short", State: roster.Waiting, Since: noon.Add(-5 * time.Minute)},
		{Name: "done", Reason: roster.Finished, Since: noon.Add(-time.Hour)},
	}
	for quote, want := range map[bool]string{false: "1 long has waited 6m: question", true: "1 long has waited 6m: question\nWhich?"} {
		incidents := waiting(members, 5*time.Minute, quote, noon)
		test.Prints(t, want, len(incidents), incidents[0].Event.Value)
	}
}

func TestASourceIsAskedAfterAHintAHookOrAMinute(t *testing.T) {
	hint, known := "a", new(roster.Roster)
	f := follower{source: source{name: "host", hint: func() string { return hint }}}
	due := func(second time.Duration) bool { return f.isDue(true, known, noon.Add(second*time.Second)) }
	test.Prints(t, "true false true", due(0), due(54), due(55))
	hint = "b"
	test.Prints(t, "true false", due(56), due(57))
	known.Window("host", "1", 0).Turn.At = noon
	test.Prints(t, "true false", due(58), due(59))
}

func TestTheSummaryNamesThreeOfThoseWhoWait(t *testing.T) {
	members := []roster.Member{{State: roster.Busy}, {State: "offline"}, {Reason: roster.Finished}}
	test.Prints(t, "2↑ 1↓ 1 busy", summarize(members).value())
	for _, name := range []string{"a", "b", "c", "d"} {
		members = append(members, roster.Member{Name: name, State: roster.Waiting})
	}
	test.Prints(t, "6↑ 1↓ 4 waiting: a, b, c, … warn", summarize(members).value(), summarize(members).level)
}
