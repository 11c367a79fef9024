package share

import (
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

// queueAgo queues a change as if it had been made some minutes ago.
func (m *machine) queueAgo(minutes time.Duration, value string, level core.Level) *machine {
	m.now = func() time.Time { return time.Now().Add(-minutes * time.Minute) }
	defer func() { m.now = time.Now }()
	test.Must(m.Queue(core.Change{Topic: "ci", Value: value, Level: level}, ""))
	return m
}

// share queues the copy of a local topic, and returns the warning.
func (m *machine) share(topic core.Topic, restored bool) error {
	read := func() ([]core.Topic, error) { return []core.Topic{topic}, nil }
	_, warning, err := m.QueueCopies(Copies{Read: read, Over: m.Shown([]string{topic.Name}), Restored: restored})
	test.Check(err)
	return warning
}

func TestAnErrorOutlastsTheClearOfAnOlderValue(t *testing.T) {
	for name, c := range map[string]struct {
		clearedAge time.Duration
		level      core.Level
		want       string
	}{
		"an error, and an older value was cleared": {20, core.Error, "ci=mine"},
		"an error, and a newer value was cleared":  {5, core.Error, ""},
		"no error": {20, core.OK, ""},
	} {
		t.Run(name, func(t *testing.T) {
			_, a, b := pair(t, "")
			a.queueAgo(10, "mine", c.level)
			b.queueAgo(c.clearedAge, "theirs", "").sync()
			b.queueAgo(2, "", "").sync()
			b.queueAgo(1, "", "").sync()
			test.Equal(t, "the count of what was sent", test.Must(a.Once(t.Context())), min(len(c.want), 1))
			test.Equal(t, "what the team sees", b.sync().sees(), c.want)
			if c.want == "" {
				test.Has(t, a.TakeNotices(), `ci: "mine" was not sent, because team had a later change`)
			}
			test.Equal(t, "the notices that are left", a.Notices(), nil)
		})
	}
}

func TestAnErrorThatArrivedAndWasClearedDoesNotComeBack(t *testing.T) {
	_, a, b := pair(t, "")
	item := test.Must(a.queueAgo(1, "mine", core.Error).Waiting())[0]
	conn := test.Must(a.connect())
	defer conn.Close()
	test.Must(conn.Send(t.Context(), a.box, item, a.expiry)) // The item stays in the outbox, as after a lost answer.
	b.queueAgo(0, "", "").sync()
	test.Equal(t, "what the sender sees", a.sync().sees(), "")
	test.Equal(t, "its notices", a.Notices(), nil)
}

func TestOnlyOneOfTwoSendersDropsAnOvertakenChange(t *testing.T) {
	_, a, b := pair(t, "")
	item := test.Must(a.queueAgo(10, "mine", core.OK).Waiting())[0]
	b.queueAgo(5, "theirs", "").sync()
	test.Has(t, a.sync().TakeNotices(), `"mine" was not sent`)
	conn := test.Must(a.connect())
	defer conn.Close()
	removed, _ := a.send(t.Context(), conn, item)
	test.Equal(t, "whether the second sender dropped it too", removed, false)
}

func TestAReplacedTopicThatWasOverdueIsCalledSo(t *testing.T) {
	_, a, b := pair(t, "")
	test.Check(b.share(core.Topic{Name: "ci", Value: "ok", Updated: time.Now().Add(-time.Hour), Expect: core.Duration(time.Minute)}, false))
	b.sync()
	test.Has(t, a.share(core.Topic{Name: "ci", Value: "fine", Updated: time.Now()}, false), `replaced the error "ok (overdue)" of b`)
}

func TestAMemberIsToldOnceThatItReplacedATeammatesError(t *testing.T) {
	const told = `ci: this replaced the error "broken" of b in team`
	_, a, b := pair(t, "")
	b.queueAgo(0, "broken", core.Error).sync()
	test.Has(t, a.share(core.Topic{Name: "ci", Value: "fine", Updated: time.Now()}, false), told)
	test.Equal(t, "the notices after that warning", a.sync().Notices(), nil)

	b.queueAgo(0, "broken", core.Error).sync()
	test.Has(t, a.queueAgo(0, "fine", core.OK).sync().TakeNotices(), told)
	a.queueAgo(0, "broken", core.Error).sync()
	test.Equal(t, "the notices after it has replaced its own error", a.queueAgo(0, "fine", core.OK).sync().Notices(), nil)
}

func TestTheAgeOfALevelTravels(t *testing.T) {
	_, a, b := pair(t, "")
	age := func() time.Duration {
		return time.Since(test.Must(b.sync().store.All(time.Now()))[0].SinceAt(time.Now())).Round(time.Minute) / time.Minute
	}
	a.queueAgo(90, "✗", core.Error).queueAgo(80, "✗", core.Error).sync()
	test.Equal(t, "the minutes after a repeat in the outbox", age(), 90)
	a.queueAgo(70, "✗", core.Error).sync()
	test.Equal(t, "the minutes after a repeat in the bucket", age(), 90)
	test.Equal(t, "the teammate's history", b.log(), []string{"a:ci=✗", "a:ci=✗"})
	a.queueAgo(60, "✓", core.OK).queueAgo(50, "✗", core.Error).queueAgo(40, "✗", core.Error).sync()
	test.Equal(t, "the minutes after a recovery that was never sent", age(), 50)
	test.Check(a.share(core.Topic{Name: "ci", Value: "✗", Level: core.Error, Updated: time.Now(), Since: time.Now().Add(-time.Hour)}, true))
	a.sync()
	test.Equal(t, "the minutes of a local topic's copy", age(), 60)
	entries := test.Must(history.NewReader(b.store.Paths, time.Time{}).Next())
	test.Equal(t, "the teammate's last entry", entries[len(entries)-1].Text(), "✗ (put back)")
}

func TestMachinesWithLongNamesAreToldApart(t *testing.T) {
	n, a, _ := pair(t, "")
	const name = "build-runner-eu-west-1-node-01"
	runner := newMachine(t, name, n.ClientURL(), "")
	test.Check(runner.publish("ci", "1"))
	test.Equal(t, "the sender", test.Must(a.Ask(t.Context(), "ci")).From, name)
	item := test.Must(runner.Queue(core.Change{Topic: "ci", Value: "2"}, "build-runner-eu-west-1-…"))
	test.Check(runner.Deliver(t.Context(), item))
	test.Equal(t, "the sender of its own value from release 0.3", test.Must(runner.Ask(t.Context(), "ci")).From, "")
}
