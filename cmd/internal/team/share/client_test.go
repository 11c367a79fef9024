package share

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/topicline/topicline/cmd/internal/team/autosync"
	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/testserver"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func TestTroublesAreToldApart(t *testing.T) {
	t.Parallel()
	readOnly := &server.Permissions{Publish: &server.SubjectPermission{Deny: []string{"$KV.>"}}}
	n := testserver.New(
		t,
		server.Options{Users: []*server.User{{Username: "a", Password: "hush"}, {Username: "reader", Password: "hush", Permissions: readOnly}}},
	)
	at := func(user string) string { return "nats://" + user + "@" + n.Addr().String() }
	member := newMachine(t, "a", at("a:hush"), "")
	test.Check(member.publish("ci", "1"))
	expect := func(m *machine, want bucket.Kind) {
		t.Helper()
		if err := m.publish("ci", "2"); bucket.KindOf(err) != want || strings.Contains(err.Error(), "hush") || len(test.Must(m.Waiting())) != 1 {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if !testing.Short() { // Being forbidden shows only after a timeout.
		expect(newMachine(t, "b", at("reader:hush"), ""), bucket.Forbidden)
	}
	for url, want := range map[string]bucket.Kind{
		at("a:hushed"): bucket.Refused, at("a:hush%zz"): bucket.Misconfigured,
		strings.Replace(at("a:hush"), "nats", "tls", 1): bucket.Untrusted,
	} {
		expect(newMachine(t, "b", url, ""), want)
	}
	n.Stop()
	expect(member, bucket.Unreachable)
	n.Options.Users = n.Options.Users[1:]
	n.Restart()
	expect(member, bucket.Revoked)
}

func TestACredentialsFile(t *testing.T) {
	t.Parallel()
	operator, account, user := test.Must(nkeys.CreateOperator()), test.Must(nkeys.CreateAccount()), test.Must(nkeys.CreateUser())
	system, resolver := test.Must(test.Must(nkeys.CreateAccount()).PublicKey()), new(server.MemAccResolver)
	claims := jwt.NewAccountClaims(test.Must(account.PublicKey()))
	claims.Limits.DiskStorage, claims.Limits.MemoryStorage = jwt.NoLimit, jwt.NoLimit
	test.Check(resolver.Store(claims.Subject, test.Must(claims.Encode(operator))))
	test.Check(resolver.Store(system, test.Must(jwt.NewAccountClaims(system).Encode(operator))))
	n := testserver.New(
		t,
		server.Options{TrustedKeys: []string{test.Must(operator.PublicKey())}, AccountResolver: resolver, SystemAccount: system},
	)

	token, file := test.Must(jwt.NewUserClaims(test.Must(user.PublicKey())).Encode(account)), filepath.Join(t.TempDir(), "creds")
	creds := test.Must(jwt.FormatUserConfig(token, test.Must(user.Seed())))
	test.Check(os.WriteFile(file, bytes.ReplaceAll(creds, []byte("\n"), []byte("\r\n")), 0o600))
	m := newMachine(t, "a", n.ClientURL(), fmt.Sprintf("creds = %q", file))
	if err := m.publish("ci", "in"); err != nil || m.state() != settled {
		t.Errorf("%v; %s", err, m.state())
	}
	if err := newMachine(t, "b", n.ClientURL(), "").publish("ci", "out"); bucket.KindOf(err) != bucket.Refused {
		t.Errorf("without credentials: %v", err)
	}
}

func TestAPublishLeavesNoReaderBehind(t *testing.T) {
	t.Parallel()
	n := testserver.New(t, server.Options{})
	m := newMachine(t, "a", n.ClientURL(), "")
	for range 50 {
		test.Check(m.publish("ci", "x"))
	}
	if readers := test.Must(n.Client(t).Stream(t.Context(), "KV_topicline")).CachedInfo().State.Consumers; readers > 25 {
		t.Errorf("the bucket has %d readers", readers)
	}
}

func TestASyncStaysWhileItIsOfUse(t *testing.T) {
	m := newMachine(t, "a", "", "")
	test.Check(m.mirror.Beat())
	test.Check(autosync.Want(m.store.Paths, m.store.Config, time.Now()))
	idleAfter := func(d time.Duration) bool { return isIdle(m.store.Paths, m.store.Config, time.Now().Add(d)) }
	if idleAfter(time.Minute) || !idleAfter(time.Hour) {
		t.Error("with an empty outbox, it should stay for a minute and not for an hour")
	}
	test.Must(m.Queue(core.Change{Topic: "ci", Value: "1"}, ""))
	if idleAfter(time.Hour) || !idleAfter(48*time.Hour) {
		t.Error("with something to send, it should stay for an hour and not for two days")
	}
}
