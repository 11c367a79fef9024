package bucket

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/cmd/internal/team/invitation"
	"github.com/topicline/topicline/cmd/internal/team/outbox"
	"github.com/topicline/topicline/cmd/internal/team/testserver"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

func connect(t *testing.T, url string) *Conn {
	c := test.Must(Connect(Login{URL: url}, "topicline", time.Now))
	t.Cleanup(c.Close)
	return c
}

func open(t *testing.T) (*testserver.Node, *Conn, outbox.Box) {
	t.Parallel()
	n := testserver.New(t, server.Options{})
	return n, connect(t, n.ClientURL()), outbox.In(t.TempDir())
}

func put(box outbox.Box, topic, value string, age time.Duration) outbox.Item {
	return test.Must(box.Put(outbox.Item{At: time.Now().Add(-age), From: "a", Topic: topic, Status: status.Status{Value: value}}))
}

func contents(v *View) (all []string) {
	for e := range v.Entries() {
		all = append(all, e.Name+"="+e.Value)
	}
	slices.Sort(all)
	return all
}

func TestAnItemIsSentOnceAndNeverOverANewerValue(t *testing.T) {
	_, c, box := open(t)
	other := outbox.In(t.TempDir())
	type outcome struct {
		value     string
		revision  uint64
		overtaken bool
	}
	send := func(box outbox.Box, item outbox.Item) outcome {
		_, err := c.Send(t.Context(), box, item, core.Registry{})
		e := test.Must(c.Get(t.Context(), "ci"))
		if !errors.Is(err, outbox.ErrOvertaken) {
			test.Check(err)
		}
		return outcome{e.Value, e.revision, err != nil}
	}
	test.Equal(t, "the value with no bucket", test.Must(c.Get(t.Context(), "ci")).Value, "")
	test.Equal(t, "the health then", test.Must(c.Check(t.Context())), Health{})
	first := put(box, "ci", "1", time.Minute)
	test.Equal(t, "the first send", send(box, first), outcome{"1", 1, false})
	test.Equal(t, "the same again", send(box, first), outcome{"1", 1, false})
	test.Equal(t, "another's older value", send(other, put(other, "ci", "older", time.Hour)), outcome{"1", 1, true})
	test.Equal(t, "its own after its clock went back", send(box, put(box, "ci", "2", time.Hour)), outcome{"2", 2, false})
	replaced := put(other, "ci", "replaced", 0)
	latest := put(other, "ci", "3", 0)
	test.Equal(t, "an item that was replaced", send(other, replaced), outcome{"2", 2, false})
	test.Equal(t, "the latest", send(other, latest), outcome{"3", 3, false})
}

func TestAnItemKeepsTheOptionsOfALiveTopicOnly(t *testing.T) {
	_, c, box := open(t)
	for age, want := range map[time.Duration]string{time.Minute: "30", 2 * time.Hour: "0"} {
		first := put(box, want, "1", age)
		first.Size = new(30)
		for _, item := range []func() outbox.Item{func() outbox.Item { return first }, func() outbox.Item { return put(box, want, "2", 0) }} {
			i := item()
			test.Must(c.Send(t.Context(), box, i, core.Registry{TTL: core.Duration(time.Hour)}))
			test.Must(box.Done(i))
		}
		test.Equal(t, fmt.Sprint("the size after ", age), fmt.Sprint(test.Must(c.Get(t.Context(), want)).Size), want)
	}
}

func TestAViewFollowsTheBucketAndNoticesWhatNoMessageTells(t *testing.T) {
	n, c, _ := open(t)
	js, wants := n.Client(t), func(name string) bool { return name != "unwanted" }
	check := func(v *View) string {
		changed, err := v.Check(t.Context())
		if err != nil {
			return err.Error()
		}
		return map[bool]string{false: "right", true: "changed"}[changed]
	}
	write := func(name string) { test.Must(js.Publish(t.Context(), "$KV.topicline."+name, []byte("x"))) }
	const stale = "unreachable: the bucket changed while it was being read"
	none := test.Must(c.Open(t.Context(), wants))
	test.Equal(t, "the view of no bucket", check(none), "right")
	test.Check(c.Prepare(t.Context()))
	test.Equal(t, "that view once there is one", check(none), stale)
	for _, name := range []string{"a", "unwanted", "b"} {
		write(name)
	}
	v := test.Must(c.Open(t.Context(), wants))
	defer v.Close()
	test.Equal(t, "the contents", contents(v), []string{"a=x", "b=x"})
	test.Equal(t, "the count of news", len(v.News), 2)
	test.Equal(t, "the new view", check(v), "right")
	write("c")
	message := <-v.Messages
	test.Equal(t, "the view with a message on its way", check(v), "right")
	test.Equal(t, "the view at the next check", check(v), stale) // Until it is applied, the message counts as lost.
	test.Check(v.Apply(message))
	test.Equal(t, "the contents then", contents(v), []string{"a=x", "b=x", "c=x"})
	test.Equal(t, "the view then", check(v), "right")
	test.Equal(t, "whether its time is recent", time.Since(v.Through) < time.Hour, true)

	stream := test.Must(js.Stream(t.Context(), "KV_topicline"))
	test.Check(stream.Purge(t.Context(), jetstream.WithPurgeSequence(3)))
	test.Equal(t, "the view once the oldest are purged", check(v), "changed")
	test.Equal(t, "the contents after that", contents(v), []string{"b=x", "c=x"})
	test.Check(stream.Purge(t.Context(), jetstream.WithPurgeSubject("$KV.topicline.c")))
	test.Equal(t, "the view once the newest is purged", check(v), stale)
	test.Has(t, v.Apply(message), stale)
}

func TestAFullViewForgetsClearsFirstAndThenTheOldest(t *testing.T) {
	for topics, isPartial := range map[int]bool{maxEntries: false, maxEntries + 1: true} {
		v := &View{entries: map[string]Entry{}}
		for i := range 2 * maxEntries {
			v.entries[fmt.Sprint(i)] = Entry{
				Topic:    core.Topic{Name: fmt.Sprint(i), Value: map[bool]string{true: "x"}[i < topics]},
				revision: uint64(i),
			}
		}
		v.shrink()
		test.Equal(t, "whether the oldest is kept", v.entries["0"].Value != "", !isPartial)
		test.Equal(t, "whether it is partial", v.Partial, isPartial)
		test.Equal(t, "the count of entries", len(v.entries), maxEntries)
		test.Equal(t, "the second oldest", v.entries["1"].Value, "x")
	}
}

func TestTheBucketIsMadeWithinAnAccountsLimits(t *testing.T) {
	t.Parallel()
	for limits, want := range map[string]string{
		"max_consumers: 100": "<nil>", "max_file: 100M": "<nil>", "max_file: 100K": "raise the account's max_file",
	} {
		file := filepath.Join(t.TempDir(), "nats.conf")
		test.Write(file, "accounts {A {jetstream {"+limits+"}, users = [{user: a, password: b}]}}")
		n := testserver.New(t, *test.Must(server.ProcessConfigFile(file)))
		test.Has(t, connect(t, "nats://a:b@"+n.Addr().String()).Create(t.Context()), want)
	}
}

func TestLessIsAskedForOnlyWhileThereIsLess(t *testing.T) {
	settings := jetstream.StreamConfig{Replicas: 3, MaxConsumers: 5, MaxBytes: 2 * files.MiB}
	for _, refusal := range []jetstream.ErrorCode{replicasNotSupported, tooManyReaders, tooManyStreamBytes} {
		test.Equal(t, fmt.Sprint("whether there is less after ", refusal), askForLess(&settings, refusal), true)
		test.Equal(t, fmt.Sprint("whether there is less after a second ", refusal), askForLess(&settings, refusal), false)
	}
	test.Equal(t, "the settings", settings, jetstream.StreamConfig{Replicas: 1, MaxBytes: files.MiB})
}

func TestABucketOfRelease02StopsDroppingTopics(t *testing.T) {
	n, c, _ := open(t)
	settings := jetstream.StreamConfig{Name: "KV_topicline", Subjects: []string{"$KV.topicline.>"}, MaxMsgs: 2000}
	test.Must(n.Client(t).CreateStream(t.Context(), settings))
	test.Equal(t, "the health before", test.Must(c.Check(t.Context())), Health{Exists: true, DropsAt: 2000})
	test.Check(c.Prepare(t.Context()))
	test.Equal(t, "the health after", test.Must(c.Check(t.Context())), Health{Exists: true})
}

func TestANewBucketKeepsTopicsForAMonthAndRefusesWhenFull(t *testing.T) {
	_, c, _ := open(t)
	test.Check(errors.Join(c.Create(t.Context()), c.Create(t.Context())))
	settings := test.Must(c.stream(t.Context())).CachedInfo().Config
	test.Equal(t, "the age limit", settings.MaxAge, 30*24*time.Hour)
	test.Equal(t, "what is discarded", settings.Discard, jetstream.DiscardNew)
	test.Equal(t, "the replicas", settings.Replicas, 1)
}

func TestAServersTimesBecomeThisMachines(t *testing.T) {
	n, c, box := open(t)
	test.Must(c.Send(t.Context(), box, put(box, "ci", "x", 10*time.Minute), core.Registry{}))
	ahead := test.Must(Connect(Login{URL: n.ClientURL()}, "topicline", func() time.Time { return time.Now().Add(time.Hour) }))
	defer ahead.Close()
	updated := test.Must(ahead.Get(t.Context(), "ci")).Updated
	test.Equal(t, "the time by a clock that is ahead", time.Until(updated).Round(5*time.Minute), 50*time.Minute)
}

func TestALoginSaysWhatIsWrongWithItsFiles(t *testing.T) {
	member := invitation.Invitation{
		Name:    "a",
		Secret:  strings.Repeat("X", invitation.SecretLength),
		Address: "h:1",
		Pin:     strings.Repeat("0", 64),
	}
	for creds, want := range map[string]string{
		member.String(): "<nil> a", "USER NKEY SEED": "<nil> ", "x": "neither a NATS credentials file", member.String()[:30]: "cut short",
	} {
		p := testhome.New(t, "[channels.team]\ntype = 'nats'\nurl = 'tls://h:1'\ncreds = 'creds'")
		test.Write(filepath.Join(p.State, "creds"), creds)
		login, err := LoginFor(config.Load(p).Channels["team"])
		test.Has(t, fmt.Sprintln(err, login.Invitation.Name), want)
	}
	_, err := Connect(Login{CA: filepath.Join(t.TempDir(), "missing")}, "topicline", time.Now)
	test.Equal(t, "the trouble with a missing file", KindOf(err), Misconfigured)
}

func TestAServersAnswerIsToldFromAnOutage(t *testing.T) {
	for err, want := range map[error]Kind{
		&jetstream.APIError{Code: 400}: Rejected, &jetstream.APIError{Code: 500}: Unreachable, nats.ErrTimeout: Unreachable,
		&jetstream.APIError{Code: 503, ErrorCode: storeFailed}: Rejected, errWrongPin: ChangedCertificate, nats.ErrAuthRevoked: Revoked,
	} {
		test.Equal(t, "the kind of "+err.Error(), KindOf(explain(err)), want)
	}
}

func TestAClearAndAValueThatWasPutBackKeepTheirTimes(t *testing.T) {
	hourAgo, minuteAgo := noon.Add(-time.Hour), noon.Add(-time.Minute)
	for _, sent := range []Entry{
		{Topic: core.Topic{Name: "ci", From: "a b/é", Updated: minuteAgo}, ID: "x.1", At: minuteAgo},
		{Topic: core.Topic{Name: "ci", Value: "v", From: "a", Updated: hourAgo}, ID: "x.2", At: minuteAgo, Tick: true},
	} {
		header, body := encode(sent, noon)
		test.Equal(t, "the entry", decode("ci", header, body, noon), sent)
	}
	test.Equal(t, "the keys", []string{encodeKey("a.b."), encodeKey(".a"), encodeKey("a..b")}, []string{"a.b=2E", "=2Ea", "a.=2Eb"})
}
