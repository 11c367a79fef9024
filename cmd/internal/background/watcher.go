package background

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/task"
)

// WatcherIdleTime is how long the watcher stays after it was last wanted. It outlasts the 15 seconds between two drawings of tmux's bar.
const WatcherIdleTime = 25 * time.Second

// Watcher follows the windows, raises alerts and sends what is queued for channels.
func Watcher(p paths.Paths) Service { return Service{task.Watch, p.WatcherFolder(), p.Override} }

// WindowsWanted is the wish that makes the watcher follow the windows. Without it, the watcher only serves the channels.
func WindowsWanted(p paths.Paths) Wish {
	return Wish(filepath.Join(p.WatcherFolder(), "windows-wanted"))
}

// WantWatcher keeps the watcher running for the channels, if any of them forwards something. It waits for nothing.
func WantWatcher(p paths.Paths, c config.Config, now time.Time) error {
	for _, channel := range c.Channels {
		if len(channel.Forward) > 0 {
			return Watcher(p).Want(now, Variables(c)...)
		}
	}
	return nil
}

// WantWindows keeps the watcher running, and following the windows. programs are those that the caller has found on its PATH.
func WantWindows(p paths.Paths, c config.Config, now time.Time, programs ...string) error {
	return cmp.Or(WindowsWanted(p).Make(now), Watcher(p).Want(now, append(Variables(c), programs...)...))
}

// Withdraw is for a process that has wanted the watcher and is ending. The watcher then leaves in a moment, unless another wants it.
func Withdraw(p paths.Paths, now time.Time) {
	longAgo := now.Add(-WatcherIdleTime + wishEvery)
	for _, wish := range []Wish{Watcher(p).Wanted(), WindowsWanted(p)} {
		_ = os.Chtimes(string(wish), longAgo, longAgo) // A wish that was never made needs no withdrawing.
	}
}

// Variables names those that the watcher needs and that this process has.
func Variables(c config.Config) []string {
	names := []string{"APRA_FLEET_DATA_DIR", "DBUS_SESSION_BUS_ADDRESS", "SSH_AUTH_SOCK"}
	for _, channel := range c.Channels {
		if len(channel.Forward) > 0 {
			names = append(names, channel.URLEnv, channel.TokenEnv)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return os.Getenv(name) == "" })
}
