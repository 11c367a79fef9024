package background

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

// No topicline lies beside a test, so a try to start the watcher shows as an error.
const tried = "cannot start topicline watcher"

func TestSomeoneWithOnlyTopicsAndNoChannelGetsNoWatcher(t *testing.T) {
	t.Setenv("PATH", "")
	p := testhome.New(t, "[channels.slack]\nurl_env = 'HOOK'")
	test.Check(WantWatcher(p, config.Load(p), time.Now()))
	Withdraw(ForRemotes, p, time.Now())
	_, err := os.Stat(p.Cache)
	test.Equal(t, "anything written", err == nil, false)
	p = testhome.New(t, "channels.log.forward = ['error']")
	test.Has(t, WantWatcher(p, config.Load(p), time.Now()), tried)
}

func TestAPurposeIsWantedForAWhileAfterItsLastWish(t *testing.T) {
	t.Setenv("PATH", "")
	wanted := func(p paths.Paths, after time.Duration) (all []bool) {
		for purpose := range ForRemotes + 1 {
			all = append(all, purpose.IsWanted(p, time.Now().Add(after)))
		}
		return all
	}
	p := testhome.New(t, "remotes.dev = ['ssh', 'dev']")
	test.Has(t, WantFor(ForWindows, p, config.Load(p), time.Now()), tried)
	test.Equal(t, "for the windows", wanted(p, 0), []bool{true, true, false})
	_ = WantFor(ForRemotes, p, config.Load(p), time.Now())
	test.Equal(t, "for the remotes", wanted(p, watcherIdleTime/2), []bool{true, true, true})
	Withdraw(ForChannels, p, time.Now())
	test.Equal(t, "after one who wanted less has left", wanted(p, wishEvery), []bool{true, true, true})
	Withdraw(ForRemotes, p, time.Now())
	test.Equal(t, "a moment after it is withdrawn", wanted(p, wishEvery), []bool{false, false, false})
}

func TestAWatcherIsStartedUnlessOneHasAllThatThisProcessHas(t *testing.T) {
	t.Setenv("PATH", "")
	s := Watcher(testhome.New(t, ""))
	slot := s.Slot("A", "B")
	test.Write(filepath.Join(string(slot), "result"), "\n1\n0\n0\n\nA B")
	release := test.Must(slot.Hold())
	test.Check(s.Want(time.Now()))
	test.Check(s.Want(time.Now(), "B"))
	test.Has(t, s.Want(time.Now(), "A", "C"), tried)
	test.Equal(t, "which give way to it", []bool{s.isSurpassed([]string{"A"}), s.isSurpassed([]string{"A", "B"})}, []bool{true, false})
	release()
	test.Has(t, s.Want(time.Now(), "B"), tried)
}

func TestOnlyTheSecretsOfChannelsThatForwardAreMeans(t *testing.T) {
	for _, name := range []string{"APRA_FLEET_DATA_DIR", "DBUS_SESSION_BUS_ADDRESS", "SSH_AUTH_SOCK", "UNSET"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOOK", "x")
	t.Setenv("UNUSED", "x")
	p := testhome.New(t, "[channels.ntfy]\nurl_env = 'HOOK'\ntoken_env = 'UNSET'\nforward = ['error']\n[channels.slack]\nurl_env = 'UNUSED'")
	test.Equal(t, "the variables", Variables(config.Load(p)), []string{"HOOK=" + files.Key("x")[:4]})
}
