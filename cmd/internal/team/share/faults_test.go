package share

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/outbox"
	"github.com/topicline/topicline/cmd/internal/team/testserver"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

var faultRounds = flag.Int("stress.faults", 1, "how often each fault is repeated")

// A team publishes all through a fault, and remembers what it was told is safe.
type team struct {
	t       *testing.T
	members []*machine
	want    map[string]string
	count   int
}

func newTeam(t *testing.T, url string) *team {
	t.Parallel()
	all := &team{t: t, want: map[string]string{}}
	for _, name := range []string{"a", "b", "c"} {
		all.members = append(all.members, newMachine(t, name, url, "").syncing())
	}
	all.publish()
	all.agrees("the start")
	return all
}

// publish has each member set a new topic and its own, at the same time.
func (all *team) publish() {
	all.count++
	var publishers sync.WaitGroup
	for _, m := range all.members {
		for _, topic := range []string{m.settings.Name, fmt.Sprintf("%s-%03d", m.settings.Name, all.count)} {
			value := strconv.Itoa(all.count)
			all.want[topic] = value
			publishers.Go(func() {
				if err := m.publish(topic, value); err != nil && bucket.KindOf(err) != bucket.Unreachable {
					all.t.Errorf("%s: %v", topic, err)
				}
			})
		}
	}
	publishers.Wait()
}

func (all *team) agrees(after string) {
	all.t.Helper()
	start, want := time.Now(), []string{}
	for topic, value := range all.want {
		want = append(want, topic+"="+value)
	}
	slices.Sort(want)
	for _, m := range all.members {
		test.Eventually(all.t, func() string { return m.sees() + m.state() }, strings.Join(want, " ")+settled)
	}
	all.t.Logf("%d mirrors agreed on %d topics %v after %s", len(all.members), len(want), time.Since(start).Round(10*time.Millisecond), after)
}

func TestFaultAServerRestarts(t *testing.T) {
	n := slowNode(t, server.Options{})
	all := newTeam(t, n.ClientURL())
	for range *faultRounds {
		n.Stop()
		all.publish()
		test.Eventually(t, all.members[0].state, "out of date: true, waiting: 2")
		n.Restart()
		all.agrees("a restart")
	}
}

func TestFaultASilentNetwork(t *testing.T) {
	w := newWire(t, slowNode(t, server.Options{}))
	all := newTeam(t, w.url)
	for range *faultRounds {
		w.silent.Store(true)
		all.publish()
		test.Eventually(t, all.members[0].state, "out of date: true, waiting: 2")
		w.silent.Store(false)
		all.agrees("a silence")
	}
}

func TestFaultTheBucketIsMadeAgain(t *testing.T) {
	n := slowNode(t, server.Options{})
	all, js := newTeam(t, n.ClientURL()), n.Client(t)
	for range *faultRounds {
		test.Check(js.DeleteKeyValue(t.Context(), "topicline"))
		kv := test.Must(js.CreateKeyValue(t.Context(), jetstream.KeyValueConfig{Bucket: "topicline", History: 5}))
		test.Must(kv.PutString(t.Context(), "deploy", "v2"))
		all.want = map[string]string{"deploy": "v2"}
		all.publish()
		all.agrees("a new bucket")
		// No message tells of this.
		test.Check(test.Must(js.Stream(t.Context(), "KV_topicline")).Purge(t.Context(), jetstream.WithPurgeSubject("$KV.topicline.a")))
		delete(all.want, "a")
		all.agrees("a purge")
	}
}

func TestFaultAClusterLosesItsLeader(t *testing.T) {
	nodes, url := startCluster(t)
	// A cluster that has just formed may not yet offer all its nodes.
	first := newMachine(t, "first", url, "")
	test.Eventually(t, func() string { return fmt.Sprint(first.publish("ready", "")) }, "<nil>")
	all := newTeam(t, url)
	if info := test.Must(nodes[0].Client(t).Stream(t.Context(), "KV_topicline")).CachedInfo(); info.Config.Replicas != 3 {
		t.Fatalf("the bucket has %d copies", info.Config.Replicas)
	}
	// The fault lasts until the cluster and the bucket both have a leader.
	elected := func() (leader int) {
		test.Eventually(t, func() string {
			leader = slices.IndexFunc(nodes, func(n *testserver.Node) bool { return n.Running() && n.JetStreamIsStreamLeader("$G", "KV_topicline") })
			return fmt.Sprint(
				leader >= 0 && slices.ContainsFunc(nodes, func(n *testserver.Node) bool { return n.Running() && n.JetStreamIsLeader() }),
			)
		}, "true")
		return leader
	}
	for range *faultRounds {
		leader := elected()
		var stopping sync.WaitGroup
		stopping.Go(nodes[leader].Stop)
		all.publish()
		stopping.Wait()
		all.publish()
		elected()
		all.agrees("an election")
		nodes[leader].Restart()
		all.publish()
		all.agrees("its return")
	}
}

func TestFaultTwoMembersWriteOneTopic(t *testing.T) {
	n := slowNode(t, server.Options{})
	all := newTeam(t, n.ClientURL())
	for round := range 10 * *faultRounds {
		var writers sync.WaitGroup
		for _, m := range all.members[:2] {
			writers.Go(func() {
				if err := m.publish("one", fmt.Sprint(round, m.settings.Name)); err != nil && !errors.Is(err, outbox.ErrOvertaken) {
					t.Error(err)
				}
			})
		}
		writers.Wait()
	}
	stored := test.Must(test.Must(n.Client(t).KeyValue(t.Context(), "topicline")).Get(t.Context(), "one")).Value()
	all.want["one"] = gjson.GetBytes(stored, "value").Str
	if !strings.HasPrefix(all.want["one"], strconv.Itoa(10**faultRounds-1)) {
		t.Errorf("the bucket ends with %s", stored)
	}
	all.agrees("a race")
}

func TestFaultALostAnswerRepeatsNothing(t *testing.T) {
	t.Parallel()
	n := slowNode(t, server.Options{})
	w := newWire(t, n)
	m, other := newMachine(t, "a", w.url, ""), newMachine(t, "b", n.ClientURL(), "")
	for _, overwritten := range []bool{false, true} {
		w.losesAck.Store(true)
		if err := m.publish("ci", "first"); bucket.KindOf(err) != bucket.Unreachable {
			t.Fatal(err)
		}
		want := "ci=first"
		if overwritten {
			test.Check(other.publish("ci", "second"))
			want = "ci=second"
		}
		revision := func() uint64 {
			return test.Must(n.Client(t).Stream(t.Context(), "KV_topicline")).CachedInfo().State.LastSeq
		}
		before := revision()
		test.Must(m.Once(t.Context()))
		if revision() != before || m.sees() != want || m.state() != settled {
			t.Errorf("revision %d became %d; %s; %s", before, revision(), m.sees(), m.state())
		}
	}
}

func TestFaultClocksAnHourApart(t *testing.T) {
	t.Parallel()
	n := slowNode(t, server.Options{})
	fast, slow := newMachine(t, "fast", n.ClientURL(), ""), newMachine(t, "slow", n.ClientURL(), "")
	fast.now = func() time.Time { return time.Now().Add(time.Hour) }
	// The slow one publishes while offline, ten minutes before the rest of this.
	slow.now = func() time.Time { return time.Now().Add(-70 * time.Minute) }
	test.Must(slow.Queue(core.Change{Topic: "both", Value: "older"}, ""))
	test.Must(slow.Queue(core.Change{Topic: "freeze", Value: "late", Until: slow.now().Add(30 * time.Minute)}, ""))
	slow.now = func() time.Time { return time.Now().Add(-time.Hour) }
	test.Check(fast.publish("both", "newer"))
	test.Must(slow.Once(t.Context()))
	test.Must(fast.Once(t.Context()))
	for _, m := range []*machine{fast, slow} {
		topics, minutes := test.Must(m.store.All(m.now())), func(t time.Time) float64 { return t.Sub(m.now()).Round(5 * time.Minute).Minutes() }
		if m.sees() != "both=newer freeze=late" || minutes(topics[0].Updated) != 0 || minutes(topics[1].Updated) != -10 ||
			minutes(topics[1].Until) != 20 {
			t.Errorf("%s sees %+v at %v", m.settings.Name, topics, m.now())
		}
	}
	// Its clock says that this is the older one.
	test.Check(slow.publish("both", "newest"))
	test.Eventually(t, fast.syncing().sees, "both=newest freeze=late")
}

func TestFaultAFloodIsBounded(t *testing.T) {
	t.Parallel()
	n := slowNode(t, server.Options{})
	js := n.Client(t)
	test.Must(js.CreateKeyValue(t.Context(), jetstream.KeyValueConfig{Bucket: "topicline", Storage: jetstream.MemoryStorage}))
	m, picky := newMachine(t, "a", n.ClientURL(), "").syncing(), newMachine(t, "b", n.ClientURL(), `show = ["ci*"]`)
	test.Check(m.publish("ci", "kept"))
	for i := range 5000 {
		test.Check(js.Conn().Publish(fmt.Sprint("$KV.topicline.flood", i), bytes.Repeat([]byte("x"), 1+i%2*5000)))
	}
	test.Must(js.Publish(t.Context(), "$KV.topicline.last", []byte("end")))
	test.Eventually(t, func() string { return fmt.Sprint(strings.Contains(m.sees(), "last=end")) }, "true")
	if size := test.Must(os.Stat(m.mirror.File())).Size(); size > 520<<10 {
		t.Errorf("the mirror has %d bytes", size)
	}
	if size := test.Must(os.Stat(paths.HistoryIn(string(m.mirror)))).Size(); size > 2<<20 {
		t.Errorf("its history has %d bytes", size)
	}
	test.Must(picky.Once(t.Context()))
	if picky.sees() != "ci=kept" {
		t.Errorf("the flood pushed out what show asks for: %.100s", picky.sees())
	}
}
