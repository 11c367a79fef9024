package background

import (
	"cmp"
	"os"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/task"
)

// watcherIdleTime is how long the watcher stays after it was last wanted. It outlasts the 15 seconds between two drawings of tmux's bar.
const watcherIdleTime = 25 * time.Second

// Watcher follows the windows, raises alerts and sends what is queued for channels.
func Watcher(p paths.Paths) Service { return Service{task.Watch, p.WatcherFolder(), p.Override} }

// A Purpose is what the watcher is wanted for. Each includes those before it.
type Purpose int

// The purposes.
const (
	ForChannels Purpose = iota
	ForWindows
	ForRemotes
)

func (purpose Purpose) wish(p paths.Paths) Wish {
	switch purpose {
	case ForWindows:
		return Watcher(p).Wanted() + "-for-windows"
	case ForRemotes:
		return Watcher(p).Wanted() + "-for-remotes"
	default:
		return Watcher(p).Wanted()
	}
}

// IsWanted reports whether anyone has lately wanted the watcher for a purpose.
func (purpose Purpose) IsWanted(p paths.Paths, now time.Time) bool {
	return purpose.wish(p).Age(now) < watcherIdleTime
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

// WantFor keeps the watcher running for a purpose. programs are those that the caller has found on its PATH.
func WantFor(purpose Purpose, p paths.Paths, c config.Config, now time.Time, programs ...string) (err error) {
	if purpose == ForRemotes && len(c.Remotes) == 0 {
		purpose = ForWindows
	}
	for ; purpose > ForChannels; purpose-- {
		err = cmp.Or(err, purpose.wish(p).Make(now))
	}
	return cmp.Or(err, Watcher(p).Want(now, append(Variables(c), programs...)...))
}

// Withdraw is for a process that has wanted the watcher for a purpose and is ending.
// The watcher then leaves in a moment, unless another process renews the wish by then.
func Withdraw(wanted Purpose, p paths.Paths, now time.Time) {
	longAgo := now.Add(-watcherIdleTime + wishEvery)
	for purpose := ForRemotes; purpose >= ForChannels; purpose-- {
		switch {
		case !purpose.IsWanted(p, now):
		case purpose > wanted:
			return // Whoever wants it for more also wants it for the rest.
		default:
			_ = os.Chtimes(string(purpose.wish(p)), longAgo, longAgo) // If this fails, it leaves a little later.
		}
	}
}

// Variables names those that the watcher needs and that this process has.
// A channel's secret has a short digest after its name, so that a watcher with an outdated one does not count as having it.
func Variables(c config.Config) (means []string) {
	for _, name := range []string{"APRA_FLEET_DATA_DIR", "DBUS_SESSION_BUS_ADDRESS", "SSH_AUTH_SOCK"} {
		if os.Getenv(name) != "" {
			means = append(means, name)
		}
	}
	for _, channel := range c.Channels {
		for _, name := range []string{channel.URLEnv, channel.TokenEnv} {
			if secret := os.Getenv(name); secret != "" && len(channel.Forward) > 0 {
				means = append(means, name+"="+files.Key(secret)[:4])
			}
		}
	}
	slices.Sort(means)
	return slices.Compact(means)
}
