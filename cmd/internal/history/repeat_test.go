package history

import (
	"fmt"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

// told returns each entry's minute and text.
func told(r *Reader) (all []string) {
	for _, e := range test.Must(r.Next()) {
		all = append(all, fmt.Sprint(e.Time.Sub(test.Noon).Minutes(), " ", e.Text()))
	}
	return all
}

// aMinuteApart returns the entries for the values that a topic gets in turn.
func aMinuteApart(topic core.Topic, values ...string) (entries []Entry) {
	var before core.Topic
	for i, value := range values {
		topic.Value, topic.Updated = value, test.Noon.Add(time.Duration(i)*time.Minute)
		entries = append(entries, Changes(before, topic, "", "poll", topic.Updated)...)
		before = topic
	}
	return entries
}

func TestTheHistoryHasTheFirstAndTheLastOfARepeatedError(t *testing.T) {
	entries := aMinuteApart(core.Topic{Name: "ci", Level: core.Error}, "✗", "✗", "✗", "✗", "✗✗")
	first := []string{"0 ✗", "3 ✗ (last repeat)"}
	p := paths.Paths{State: t.TempDir()}
	for _, e := range entries[:4] {
		test.Check(Append(paths.HistoryIn(p.State), e))
	}
	follower := NewReader(p, time.Time{})
	test.Equal(t, "the history while it is repeated", told(follower), first)
	test.Check(Append(paths.HistoryIn(p.State), entries[4]))
	test.Equal(t, "what a follower gets next", told(follower), []string{"4 ✗✗"})
	test.Equal(t, "the history after the change", told(NewReader(p, time.Time{})), append(first, "4 ✗✗"))

	p = paths.Paths{State: t.TempDir()}
	test.Check(Append(paths.HistoryIn(p.State), entries...))
	test.Equal(t, "the history from one batch", told(NewReader(p, time.Time{})), append(first, "4 ✗✗"))
	test.Check(Append(paths.HistoryIn(p.State), entries[1]))
	test.Check(Erase(p))
	test.Equal(t, "the history once erased", told(NewReader(p, time.Time{})), nil)
}

func TestEraseFindsARepeatThatIsAllOfAChannelsHistory(t *testing.T) {
	p := paths.Paths{State: t.TempDir()}
	repeat := aMinuteApart(core.Topic{Name: "ci", Level: core.Error, Channel: "team"}, "✗", "✗")[1]
	test.Check(Append(paths.HistoryIn(p.Shared("team")), repeat))
	test.Equal(t, "the history", told(NewReader(p, time.Time{})), []string{"1 ✗ (last repeat)"})
	test.Check(Erase(p))
	test.Equal(t, "the history once erased", told(NewReader(p, time.Time{})), nil)
}

func TestAPromiseKeepsItsLastRepeatOnlyUntilItChanges(t *testing.T) {
	p := paths.Paths{State: t.TempDir()}
	entries := aMinuteApart(core.Topic{Name: "job", Expect: core.Duration(time.Hour)}, "ok", "ok", "ok", "")
	test.Check(Append(paths.HistoryIn(p.State), entries[:3]...))
	test.Equal(t, "the log", told(NewReader(p, time.Time{})), []string{"0 ok"})
	test.Equal(t, "the whole history", told(NewReader(p, time.Time{}).WithOverdue()), []string{"0 ok", "2 ok (last repeat)"})
	test.Check(Append(paths.HistoryIn(p.State), entries[3]))
	test.Equal(t, "the whole history after a clear", told(NewReader(p, time.Time{}).WithOverdue()), []string{"0 ok", "3 (cleared)"})
}

func TestATopicThatIsPutBackWentOverdueOnce(t *testing.T) {
	p, at := paths.Paths{State: t.TempDir()}, func(minute time.Duration) time.Time { return test.Noon.Add(minute * time.Minute) }
	job, gone := core.Topic{Name: "job", Value: "ok", Updated: test.Noon, Expect: core.Duration(time.Minute)}, core.Topic{Name: "job"}
	test.Check(Append(paths.HistoryIn(p.State), append(Changes(job, gone, "", "board", at(5)), PutBack(job, "", "board", at(6)))...))
	test.Check(Append(paths.HistoryIn(p.State), Changes(job, gone, "", "board", at(7))...))
	want := []string{"1 ok (overdue)", "5 (cleared)", "6 ok (put back)", "7 (cleared)"}
	test.Equal(t, "the history", told(NewReader(p, time.Time{}).WithOverdue()), want)
}

func TestARepeatCountsOnlyWhereItsTimeMatters(t *testing.T) {
	const hour = core.Duration(time.Hour)
	for name, c := range map[string]struct {
		before, after core.Duration
		want          bool
	}{"no promise": {0, 0, false}, "a new promise": {0, hour, true}, "a promise that is taken back": {hour, 0, true}} {
		before := core.Topic{Name: "job", Value: "ok", Updated: test.Noon, Expect: c.before}
		after := core.Topic{Name: "job", Value: "ok", Updated: test.Noon.Add(time.Minute), Expect: c.after}
		test.Equal(t, name, isRepeat(before, after), c.want)
	}
}

func TestASharedTopicsMomentMayShiftALittle(t *testing.T) {
	for channel, want := range map[string]bool{"": false, "team": true} {
		first := Entry{Time: test.Noon, Overdue: true, Channel: channel}
		again := first
		again.Time = first.Time.Add(time.Second / 2)
		test.Equal(t, "the same moment in the channel "+channel, SameMoment(first, again), want)
	}
}

func TestOnlyAValueRecordsItsPromise(t *testing.T) {
	for value, want := range map[string]core.Duration{"ok": core.Duration(time.Hour), "": 0} {
		topic := core.Topic{Name: "job", Value: value, Expect: core.Duration(time.Hour)}
		test.Equal(t, "the promise with "+value, NewEntry(topic, "", "cli", test.Noon).Expect, want)
	}
}
