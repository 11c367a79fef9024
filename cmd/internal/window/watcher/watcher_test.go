package watcher

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/topic/alert"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

// lasts returns how long a watcher stays, in a home whose log forwards errors. meanwhile runs beside it.
func lasts(t *testing.T, before, meanwhile func(paths.Paths), isReplaced func() bool) (stayed time.Duration) {
	t.Setenv("PATH", "")
	t.Setenv("HOME", t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		p := testhome.New(t, "channels.log.forward = ['error']")
		before(p)
		start := time.Now()
		var beside sync.WaitGroup
		beside.Go(func() { meanwhile(p) })
		stay(t.Context(), p, isReplaced, test.Check)
		stayed = time.Since(start)
		beside.Wait()
	})
	return stayed
}

// want fails to start a watcher, because no topicline lies beside a test, and still makes the wish.
func want(p paths.Paths) {
	_ = background.WantFor(background.ForWindows, p, config.Load(p), time.Now())
}

func nothing(paths.Paths) {}

func never() bool { return false }

func TestTheWatcherStaysWhileItIsWanted(t *testing.T) {
	test.Equal(t, "with no wish", lasts(t, nothing, nothing, never), 0)
	test.Equal(t, "after one wish", lasts(t, want, nothing, never), 25*time.Second)
	test.Equal(t, "with another", lasts(t, want, func(p paths.Paths) {
		time.Sleep(10500 * time.Millisecond)
		test.Equal(t, "it holds the lease", files.Age(p.WatcherLease(), time.Now()) < time.Second, true)
		want(p)
	}, never), 36*time.Second)
	test.Equal(t, "once it is replaced", lasts(t, want, nothing, func() bool { return true }), 0)
}

func TestTheWatcherStaysUntilItsQueueIsEmpty(t *testing.T) {
	log := func(p paths.Paths) string { return filepath.Join(p.State, "topics.log") }
	var stayed time.Duration
	test.Stderr(t, func() {
		stayed = lasts(t, func(p paths.Paths) {
			test.Check(os.Mkdir(log(p), 0o700))
			test.Check(alert.Forward(p, "log", channel.Event{Time: time.Now()}))
		}, func(p paths.Paths) {
			time.Sleep(time.Minute)
			test.Check(os.Remove(log(p)))
		}, never)
	})
	test.Equal(t, "it outlasted the outage, and then left", stayed > time.Minute && stayed < 3*time.Minute, true)
}

// No notification can be shown here, so one that the watcher has tried to show stays in the queue.
func TestAWatcherThatHasLeftTheWindowsToAnotherDropsNoNotification(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(t.TempDir(), "no-bus"))
	var isDone atomic.Bool
	var unsent []channel.Event
	test.Stderr(t, func() {
		lasts(t, func(p paths.Paths) {
			test.Write(p.Config(), "channels.desktop.forward = ['waiting']")
			want(p)
		}, func(p paths.Paths) {
			defer isDone.Store(true)
			time.Sleep(20 * time.Second)
			test.Check(background.Watcher(p).Wanted().Make(time.Now()))
			time.Sleep(10 * time.Second) // The wish for the windows has lapsed by then.
			test.Check(alert.Forward(p, "desktop", channel.Event{Time: time.Now(), Need: "a new question"}))
			time.Sleep(3 * time.Second)
			unsent, _ = alert.Unsent(p, "desktop", time.Now())
		}, isDone.Load)
	})
	test.Equal(t, "the notifications that are still to be shown", len(unsent), 1)
}

func TestAClickGoesToTheWindowOfItsNotification(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its command is for sh")
	}
	testhome.NewUser(t)
	p := testhome.New(t, "jump.command = 'true'")
	windows := func() []roster.Window { return roster.Read(p, roster.Now()).Windows(roster.Now()) }
	test.Must(roster.Update(p, func(r *roster.Roster) {
		for _, id := range []string{"1", "2"} {
			r.Record("host", id, os.Getpid()).Add(roster.Event{Kind: roster.TurnFailure, At: roster.Now()})
		}
	}))
	goTo(t.Context(), p, windows()[1].NeedID())
	test.Equal(t, "which windows are seen", []bool{windows()[0].Seen, windows()[1].Seen}, []bool{false, true})
}
