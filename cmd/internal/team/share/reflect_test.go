package share

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/testserver"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func pair(t *testing.T, settings string) (n *testserver.Node, a, b *machine) {
	t.Parallel()
	n = testserver.New(t, server.Options{})
	return n, newMachine(t, "a", n.ClientURL(), settings), newMachine(t, "b", n.ClientURL(), "")
}

// log lists the machine's history.
func (m *machine) log() (all []string) {
	for _, e := range test.Must(history.NewReader(m.store.Paths, time.Time{}).Next()) {
		all = append(all, e.Publisher+":"+e.Topic+"="+e.Value)
	}
	return all
}

func (m *machine) sync() *machine {
	test.Must(m.Once(m.t.Context()))
	return m
}

func TestEachChangeIsInTheHistoryOnceUnderItsPublisher(t *testing.T) {
	_, a, b := pair(t, `show = ["ci*"]`)
	test.Check(errors.Join(a.publish("ci", "1"), b.publish("ci-2", "2"), b.publish("hidden", "3")))
	a.sync().sync()
	test.Check(b.publish("ci", ""))
	test.Prints(t, "ci-2=2 [test:ci=1 b:ci-2=2 b:ci=]", a.sync().sees(), a.log())
	test.Prints(t, "b", test.Must(a.Ask(t.Context(), "ci-2")).From)
	test.Prints(t, "[  2]", []string{test.Must(b.Ask(t.Context(), "ci-2")).From, test.Must(a.Ask(t.Context(), "hidden")).Value, "2"})
}

func TestARunningCommandsProgressIsInNoHistory(t *testing.T) {
	_, a, b := pair(t, "")
	running := core.Topic{Name: "build", Value: "▶ 5s", Updated: time.Now(), Seen: time.Now(), Run: core.Run{Live: true}}
	a.share(running, false)
	test.Prints(t, "1", test.Must(a.Once(t.Context())))
	test.Prints(t, "build=▶ 5s [] 1m", b.sync().sees(), b.log(), test.Must(b.Ask(t.Context(), "build")).Expect)
}

func TestWhatWaitsShowsHereUnlessTheTeamHasSomethingNewer(t *testing.T) {
	_, a, b := pair(t, "")
	test.Check(b.publish("older", "theirs"))
	for _, name := range []string{"older", "newer", "mine"} {
		test.Must(a.Queue(core.Change{Topic: name, Value: "waiting"}, ""))
	}
	test.Check(b.publish("newer", "theirs"))
	conn := test.Must(a.connect())
	defer conn.Close()
	test.Check(a.copyOnce(t.Context(), conn))
	test.Prints(t, "mine=waiting newer=theirs older=waiting", a.sees())
	test.Prints(t, "2", test.Must(a.Once(t.Context())))
	test.Prints(t, "mine=waiting newer=theirs older=waiting", b.sync().sees())
}

func TestUndoPutsBackWhoAndWhenUnlessThereIsSomethingNewer(t *testing.T) {
	_, a, b := pair(t, "")
	b.now = func() time.Time { return time.Now().Add(-time.Hour) }
	test.Must(b.Queue(core.Change{Topic: "job", Value: "running", Expect: new(core.Duration(time.Minute))}, ""))
	b.now = time.Now
	b.sync()
	clearAndUndo := func(between func()) error {
		before, done := a.Present(t.Context(), "job"), test.Must(a.Queue(core.Change{Topic: "job"}, "wall"))
		test.Check(a.Deliver(t.Context(), done))
		between()
		return a.Deliver(t.Context(), test.Must(a.QueueUndo(done, before)))
	}
	test.Check(clearAndUndo(func() {}))
	back := test.Must(a.Ask(t.Context(), "job"))
	test.Prints(t, "running b true 0", back.Value, back.From, back.Overdue(time.Now()), back.Size)
	test.Prints(t, "", test.Must(b.Ask(t.Context(), "job")).From)
	test.Prints(t, "a newer value is there job=again", clearAndUndo(func() { test.Check(b.publish("job", "again")) }), a.sync().sees())
}

func TestTheMirrorStandsInForWhatHasNotBeenSent(t *testing.T) {
	_, a, _ := pair(t, "")
	test.Check(a.publish("ci", "sent"))
	before, after, err := a.Show(test.Must(a.Queue(core.Change{Topic: "ci", Value: "unsent"}, "")), "")
	present := a.Present(t.Context(), "ci")
	test.Prints(t, "sent unsent <nil> unsent a [test:ci=sent]", before.Value, after.Value, err, present.Value, present.From, a.log())
}

func TestAnItemThatIsRejectedHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	a := newMachine(t, "a", testserver.New(t, server.Options{MaxPayload: 2000}).ClientURL(), "")
	test.Has(t, a.publish("large", strings.Repeat("x", 3000)), "larger than the server allows")
	test.Must(a.Queue(core.Change{Topic: "small", Value: "1"}, ""))
	sent, err := a.Once(t.Context())
	test.Has(t, fmt.Sprint(sent, err, a.Refusal(), a.state()), "1 large: rejected", "allows rejected", "waiting: 1")
	test.Must(a.Queue(core.Change{Topic: "large"}, ""))
	test.Prints(t, "<nil> {true 0}", a.sync().Refusal(), test.Must(a.Check(t.Context())))
}

func TestOnlyATroubleThatLastsIsKept(t *testing.T) {
	n, a, _ := pair(t, "")
	n.Stop()
	_, err := a.Once(t.Context())
	test.Prints(t, "unreachable <nil> true", bucket.KindOf(err), a.mirror.LastingTrouble(), a.mirror.FailedSince(time.Time{}))
	unset := newMachine(t, "c", "", "")
	_, err = unset.Once(t.Context())
	test.Has(t, unset.mirror.LastingTrouble(), "neither url nor url_env", err.Error())
}

func TestRunFollowsTheChannelsUntilItIsDone(t *testing.T) {
	_, a, b := pair(t, "")
	test.Must(a.Queue(core.Change{Topic: "early", Value: "0"}, ""))
	told, ended := make(chan string, 10), make(chan error, 1)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() {
		ended <- Run(ctx, a.store.Paths, func(s string) { told <- s }, func(config.Config) bool { return false })
	}()
	test.Prints(t, "team: in step", <-told)
	test.Check(b.publish("theirs", "1"))
	test.Must(a.Queue(core.Change{Topic: "mine", Value: "2"}, ""))
	test.Eventually(t, func() string { return a.sees() + a.state() }, "early=0 mine=2 theirs=1"+settled)
	stop()
	test.Prints(t, "<nil> 0", <-ended, len(told))
	test.Prints(t, ErrNoChannel.Error(), Run(t.Context(), testhome.New(t, ""), nil, nil))
}
