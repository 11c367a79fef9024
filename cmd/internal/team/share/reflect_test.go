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
	test.Equal(t, "what a sees", a.sync().sees(), "ci-2=2")
	test.Equal(t, "its history", a.log(), []string{"test:ci=1", "b:ci-2=2", "b:ci="})
	test.Equal(t, "the sender for a", test.Must(a.Ask(t.Context(), "ci-2")).From, "b")
	test.Equal(t, "the sender for b itself", test.Must(b.Ask(t.Context(), "ci-2")).From, "")
	test.Equal(t, "a topic that a does not show", test.Must(a.Ask(t.Context(), "hidden")).Value, "")
}

func TestARunningCommandsProgressIsInNoHistory(t *testing.T) {
	_, a, b := pair(t, "")
	running := core.Topic{Name: "build", Value: "▶ 5s", Updated: time.Now(), Seen: time.Now(), Run: core.Run{Live: true}}
	test.Check(a.share(running, false))
	test.Equal(t, "the count of what was sent", test.Must(a.Once(t.Context())), 1)
	test.Equal(t, "what b sees", b.sync().sees(), "build=▶ 5s")
	test.Equal(t, "its history", b.log(), nil)
	test.Equal(t, "the promise", test.Must(b.Ask(t.Context(), "build")).Promise(), time.Minute)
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
	test.Equal(t, "what a sees before sending", a.sees(), "mine=waiting newer=theirs older=waiting")
	test.Equal(t, "the count of what was sent", test.Must(a.Once(t.Context())), 2)
	test.Equal(t, "what b sees", b.sync().sees(), "mine=waiting newer=theirs older=waiting")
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
	test.Equal(t, "the value", back.Value, "running")
	test.Equal(t, "the sender", back.From, "b")
	test.Equal(t, "whether it is overdue", back.Overdue(time.Now()), true)
	test.Equal(t, "the size", back.Size, 0)
	test.Equal(t, "the sender for b itself", test.Must(b.Ask(t.Context(), "job")).From, "")
	test.Has(t, clearAndUndo(func() { test.Check(b.publish("job", "again")) }), "a newer value is there")
	test.Equal(t, "what stays", a.sync().sees(), "job=again")
}

func TestTheMirrorStandsInForWhatHasNotBeenSent(t *testing.T) {
	_, a, _ := pair(t, "")
	test.Check(a.publish("ci", "sent"))
	before, after, err := a.Show(test.Must(a.Queue(core.Change{Topic: "ci", Value: "unsent"}, "")), "")
	present := a.Present(t.Context(), "ci")
	test.Check(err)
	test.Equal(t, "the value before", before.Value, "sent")
	test.Equal(t, "the value after", after.Value, "unsent")
	test.Equal(t, "the present value", present.Value, "unsent")
	test.Equal(t, "its sender", present.From, "a")
	test.Equal(t, "the history", a.log(), []string{"test:ci=sent"})
}

func TestAnItemThatIsRejectedHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	a := newMachine(t, "a", testserver.New(t, server.Options{MaxPayload: 2000}).ClientURL(), "")
	test.Has(t, a.publish("large", strings.Repeat("x", 3000)), "larger than the server allows")
	test.Must(a.Queue(core.Change{Topic: "small", Value: "1"}, ""))
	sent, err := a.Once(t.Context())
	test.Has(t, fmt.Sprint(sent, err, a.Refusal(), a.state()), "1 large: rejected", "allows rejected", "waiting: 1")
	test.Must(a.Queue(core.Change{Topic: "large"}, ""))
	test.Equal(t, "the refusal once it is gone", a.sync().Refusal(), nil)
	test.Equal(t, "the bucket's health", test.Must(a.Check(t.Context())), bucket.Health{Exists: true})
}

func TestOnlyATroubleThatLastsIsKept(t *testing.T) {
	n, a, _ := pair(t, "")
	n.Stop()
	_, err := a.Once(t.Context())
	test.Equal(t, "the trouble", bucket.KindOf(err), bucket.Unreachable)
	test.Equal(t, "the trouble that is kept", a.mirror.LastingTrouble(), nil)
	test.Equal(t, "whether it has failed", a.mirror.FailedSince(time.Time{}), true)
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
	test.Equal(t, "the first news", <-told, "team: in step")
	test.Check(b.publish("theirs", "1"))
	test.Must(a.Queue(core.Change{Topic: "mine", Value: "2"}, ""))
	test.Eventually(t, func() string { return a.sees() + a.state() }, "early=0 mine=2 theirs=1"+settled)
	stop()
	test.Check(<-ended)
	test.Equal(t, "the count of further news", len(told), 0)
	test.Has(t, Run(t.Context(), testhome.New(t, ""), nil, nil), ErrNoChannel.Error())
}
