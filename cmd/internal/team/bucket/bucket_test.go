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
	send := func(box outbox.Box, item outbox.Item) string {
		_, err := c.Send(t.Context(), box, item, core.Registry{})
		e := test.Must(c.Get(t.Context(), "ci"))
		return fmt.Sprintln(err, e.Value, e.revision)
	}
	test.Prints(t, " {false 0}", test.Must(c.Get(t.Context(), "ci")).Value, test.Must(c.Check(t.Context())))
	first := put(box, "ci", "1", time.Minute)
	test.Prints(t, "<nil> 1 1\n <nil> 1 1\n", send(box, first), send(box, first))
	test.Prints(t, "a newer value is there 1 1\n", send(other, put(other, "ci", "older", time.Hour)))
	test.Prints(t, "<nil> its own clock went back 2\n", send(box, put(box, "ci", "its own clock went back", time.Hour)))
	replaced := put(other, "ci", "replaced", 0)
	latest := put(other, "ci", "3", 0)
	test.Prints(t, "<nil> its own clock went back 2\n <nil> 3 3\n", send(other, replaced), send(other, latest))
}

func TestAnItemKeepsTheOptionsOfALiveTopicOnly(t *testing.T) {
	_, c, box := open(t)
	for age, want := range map[time.Duration]string{time.Minute: "30", 2 * time.Hour: "0"} {
		first := put(box, want, "1", age)
		first.Size = new(30)
		for _, item := range []func() outbox.Item{func() outbox.Item { return first }, func() outbox.Item { return put(box, want, "2", 0) }} {
			i := item()
			test.Must(c.Send(t.Context(), box, i, core.Registry{TTL: core.Duration(time.Hour)}))
			test.Check(box.Done(i))
		}
		test.Prints(t, want, test.Must(c.Get(t.Context(), want)).Size)
	}
}

func TestAViewFollowsTheBucketAndNoticesWhatNoMessageTells(t *testing.T) {
	n, c, _ := open(t)
	js, wants := n.Client(t), func(name string) bool { return name != "unwanted" }
	check := func(v *View) string { return fmt.Sprint(v.Check(t.Context())) }
	write := func(name string) { test.Must(js.Publish(t.Context(), "$KV.topicline."+name, []byte("x"))) }
	const stale = "false unreachable: the bucket changed while it was being read"
	none := test.Must(c.Open(t.Context(), wants))
	test.Prints(t, "false <nil>", check(none))
	test.Check(c.Prepare(t.Context()))
	test.Prints(t, stale, check(none))
	for _, name := range []string{"a", "unwanted", "b"} {
		write(name)
	}
	v := test.Must(c.Open(t.Context(), wants))
	defer v.Close()
	test.Prints(t, "[a=x b=x] 2 false <nil>", contents(v), len(v.News), check(v))
	write("c")
	message := <-v.Messages
	test.Prints(t, "false <nil> "+stale, check(v), check(v)) // Until it is applied, the message counts as lost.
	test.Check(v.Apply(message))
	test.Prints(t, "[a=x b=x c=x] false <nil> true", contents(v), check(v), time.Since(v.Through) < time.Hour)

	stream := test.Must(js.Stream(t.Context(), "KV_topicline"))
	test.Check(stream.Purge(t.Context(), jetstream.WithPurgeSequence(3)))
	test.Prints(t, "true <nil> [b=x c=x]", check(v), contents(v))
	test.Check(stream.Purge(t.Context(), jetstream.WithPurgeSubject("$KV.topicline.c")))
	test.Prints(t, stale+" "+ErrStale.Error(), check(v), v.Apply(message))
}

func TestAFullViewForgetsClearsFirstAndThenTheOldest(t *testing.T) {
	for topics, want := range map[int]string{maxEntries: "true false", maxEntries + 1: "false true"} {
		v := &View{entries: map[string]Entry{}}
		for i := range 2 * maxEntries {
			v.entries[fmt.Sprint(i)] = Entry{
				Topic:    core.Topic{Name: fmt.Sprint(i), Value: map[bool]string{true: "x"}[i < topics]},
				revision: uint64(i),
			}
		}
		v.shrink()
		test.Prints(t, want+" 2000 x", v.entries["0"].Value != "", v.Partial, len(v.entries), v.entries["1"].Value)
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
		test.Prints(t, "true false", askForLess(&settings, refusal), askForLess(&settings, refusal))
	}
	test.Prints(t, "1 0 1048576", settings.Replicas, settings.MaxConsumers, settings.MaxBytes)
}

func TestABucketOfRelease02StopsDroppingTopics(t *testing.T) {
	n, c, _ := open(t)
	settings := jetstream.StreamConfig{Name: "KV_topicline", Subjects: []string{"$KV.topicline.>"}, MaxMsgs: 2000}
	test.Must(n.Client(t).CreateStream(t.Context(), settings))
	test.Prints(t, "{true 2000} <nil> {true 0}", test.Must(c.Check(t.Context())), c.Prepare(t.Context()), test.Must(c.Check(t.Context())))
}

func TestANewBucketKeepsTopicsForAMonthAndRefusesWhenFull(t *testing.T) {
	_, c, _ := open(t)
	test.Check(errors.Join(c.Create(t.Context()), c.Create(t.Context())))
	settings := test.Must(c.stream(t.Context())).CachedInfo().Config
	test.Prints(t, "720h0m0s DiscardNew 1", settings.MaxAge, settings.Discard, settings.Replicas)
}

func TestAServersTimesBecomeThisMachines(t *testing.T) {
	n, c, box := open(t)
	test.Must(c.Send(t.Context(), box, put(box, "ci", "x", 10*time.Minute), core.Registry{}))
	ahead := test.Must(Connect(Login{URL: n.ClientURL()}, "topicline", func() time.Time { return time.Now().Add(time.Hour) }))
	defer ahead.Close()
	test.Prints(t, "50m0s", time.Until(test.Must(ahead.Get(t.Context(), "ci")).Updated).Round(5*time.Minute))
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
	test.Prints(t, string(Misconfigured), KindOf(err))
}

func TestAServersAnswerIsToldFromAnOutage(t *testing.T) {
	for err, want := range map[error]Kind{
		&jetstream.APIError{Code: 400}: Rejected, &jetstream.APIError{Code: 500}: Unreachable, nats.ErrTimeout: Unreachable,
		&jetstream.APIError{Code: 503, ErrorCode: storeFailed}: Rejected, errWrongPin: ChangedCertificate, nats.ErrAuthRevoked: Revoked,
	} {
		test.Prints(t, string(want), KindOf(explain(err)))
	}
}

func TestAClearAndAValueThatWasPutBackKeepTheirTimes(t *testing.T) {
	hourAgo, minuteAgo := noon.Add(-time.Hour), noon.Add(-time.Minute)
	for _, sent := range []Entry{
		{Topic: core.Topic{Name: "ci", From: "a b/é", Updated: minuteAgo}, ID: "x.1", At: minuteAgo},
		{Topic: core.Topic{Name: "ci", Value: "v", From: "a", Updated: hourAgo}, ID: "x.2", At: minuteAgo, Tick: true},
	} {
		header, body := encode(sent, noon)
		test.Prints(t, fmt.Sprint(sent), decode("ci", header, body, noon))
	}
	test.Prints(t, "a.b=2E =2Ea a.=2Eb", encodeKey("a.b."), encodeKey(".a"), encodeKey("a..b"))
}
