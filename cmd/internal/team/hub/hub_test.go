package hub

import (
	"context"
	"fmt"
	"net"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/invitation"
	"github.com/topicline/topicline/internal/test"
)

func start(t *testing.T, d Dir) *Hub {
	h := test.Must(Start(t.Context(), d, "127.0.0.1:0"))
	t.Cleanup(sync.OnceFunc(h.Stop))
	return h
}

func roleOf(h *Hub, secret string) Role { return test.Must(h.Holder(secret)).Role }

func enter(t *testing.T, i invitation.Invitation) (*bucket.Conn, error) {
	conn, err := bucket.Connect(bucket.Login{URL: "tls://" + i.Address, Invitation: i}, config.DefaultBucket, time.Now)
	if err == nil {
		t.Cleanup(conn.Close)
	}
	return conn, err
}

func TestOnlyAMemberWithItsOwnNameAndSecretGetsIn(t *testing.T) {
	d := Dir(t.TempDir())
	h := start(t, d)
	alice, token := test.Must(d.Invite("alice", "")), test.Must(d.Add("ci", Token))
	test.Equal(t, "the invitation's address", alice.Address, h.Address)
	test.Equal(t, "a token's role", roleOf(h, token), Token)
	test.Equal(t, "a member's role", roleOf(h, alice.Secret), Machine)
	test.Equal(t, "a stranger's role", roleOf(h, "x"), "")
	for want, change := range map[bucket.Kind][]func(*invitation.Invitation){
		"":                        {func(*invitation.Invitation) {}},
		bucket.ChangedCertificate: {func(i *invitation.Invitation) { i.Pin = "0" }},
		bucket.Refused: {
			func(i *invitation.Invitation) { i.Name = "bob" }, func(i *invitation.Invitation) { i.Secret = "x" },
			func(i *invitation.Invitation) { i.Name, i.Secret = "ci", token },
		},
	} {
		for _, alter := range change {
			i := alice
			alter(&i)
			_, err := enter(t, i)
			test.Equal(t, "the trouble of "+i.Name, bucket.KindOf(err), want)
		}
	}
}

func TestRevokingEndsAConnectionAndEverySecretOfTheName(t *testing.T) {
	d := Dir(t.TempDir())
	h := start(t, d)
	alice, bob, token := test.Must(d.Invite("alice", "")), test.Must(d.Invite("bob", "")), test.Must(d.Add("alice", ReadOnly))
	view := test.Must(test.Must(enter(t, alice)).Open(t.Context(), nil))
	defer view.Close()
	stays := test.Must(enter(t, bob))
	test.Check(d.Revoke("ALICE"))
	<-view.Lost
	test.Equal(t, "the token's role", roleOf(h, token), "")
	test.Equal(t, "what another member finds", test.Must(stays.Check(t.Context())), bucket.Health{Exists: true})
	test.Equal(t, "the count of members", len(test.Must(d.Members())), 1)
	test.Has(t, d.Revoke("alice"), "is not a member")
}

func TestAnInvitationWaitsForAHubThatIsStarting(t *testing.T) {
	d, free := Dir(t.TempDir()), test.Must(net.Listen("tcp", "127.0.0.1:0"))
	address, started := free.Addr().String(), make(chan *Hub)
	free.Close()
	go func() { started <- test.Must(Start(t.Context(), d, address)) }()
	defer func() { (<-started).Stop() }()
	for deadline := time.Now().Add(test.Patience); time.Now().Before(deadline); {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			break
		}
	}
	test.Equal(t, "the address", test.Must(d.Invite("alice", "")).Address, address)
}

func TestAHubThatCannotReadItsMembersCallsNobodyRevoked(t *testing.T) {
	d := Dir(t.TempDir())
	h, token := start(t, d), test.Must(d.Add("wall", Token))
	whole := test.Must(os.ReadFile(d.path("members.json")))
	test.Write(d.path("members.json"), "")
	_, err := h.Holder(token)
	test.Has(t, err, "cannot read its list of members")
	test.Write(d.path("members.json"), string(whole))
	test.Equal(t, "the role once the file is back", roleOf(h, token), Token)
}

func TestWhatCannotBeAdded(t *testing.T) {
	d := Dir(t.TempDir())
	test.Must(d.Invite("a", "h:1"))
	for _, c := range [][3]string{
		{"A", "h:1", "a is already a member"}, {"b c", "h:1", "a name is"}, {"b", "h", "not HOST:PORT"}, {"b", "", "no hub has run"},
	} {
		_, err := d.Invite(c[0], c[1])
		test.Has(t, err, c[2])
	}
	for text, want := range map[string]string{`{"version":2}`: "newer", `{`: "damaged", `{}`: "it has no version"} {
		test.Write(d.path("members.json"), text)
		_, addErr := d.Add("c", Token)
		_, startErr := Start(t.Context(), d, "127.0.0.1:0")
		test.Has(t, addErr, want)
		test.Has(t, startErr, want)
	}
	_, err := Dir(d.path("missing")).Members()
	test.Has(t, err, "there is no hub in")
}

func TestTheCertificateIsKeptAndNeverReplaced(t *testing.T) {
	d := Dir(t.TempDir())
	first := test.Must(d.certificate()).Leaf
	test.Equal(t, "whether it is kept", first.Equal(test.Must(d.certificate()).Leaf), true)
	test.Equal(t, "whether it suits a slow clock", first.NotBefore.Before(time.Now().Add(-time.Hour)), true)
	test.Check(first.VerifyHostname("127.0.0.1"))
	test.Write(d.path("key.pem"), "")
	_, err := d.certificate()
	test.Has(t, err, "restore them from a backup")
}

func TestAHubWhoseStoreHasFailedSaysSoAndThenRecovers(t *testing.T) {
	d := Dir(t.TempDir())
	h := &Hub{dir: d, address: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}, Own: invitation.Invitation{Name: "hub", Secret: "s"}}
	h.gate = &gate{dir: d, own: Credential{Name: "hub", Role: Machine, Hash: hash("s")}, clients: map[uint64]string{}}
	health := func() string {
		conn, err := enter(t, h.Own)
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(conn.Check(t.Context()))
	}
	test.Check(h.refuse())
	test.Has(t, health(), "rejected", "its disk is full")
	ctx, stop := context.WithCancel(t.Context())
	var keeping sync.WaitGroup
	keeping.Go(func() { h.keepWritable(ctx) })
	test.Eventually(t, health, "{true 0} <nil>")
	stop()
	keeping.Wait()
	test.Equal(t, "the store's trouble", storeTrouble(h.gate.server), nil)
	h.shutDown()
}

func TestOnlyAFailureThatLastsCounts(t *testing.T) {
	after := func(answers ...string) error {
		return lastingFailure(func() (answer string) {
			answer, answers = answers[0], answers[1:]
			return answer
		})
	}
	test.Equal(t, "the failure of a healthy store", after(""), nil)
	test.Equal(t, "the failure of one that recovers", after("not current", ""), nil)
	test.Has(t, after("not current", "no space left"), "no space left")
}
