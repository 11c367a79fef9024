package share

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/task"
)

// A sync in the background leaves after idleTime without a drawing, or after outboxTime if something still waits.
const (
	idleTime   = 10 * time.Minute
	outboxTime = 24 * time.Hour
)

// ErrNoChannel means that there is nothing to share.
var ErrNoChannel = errors.New(`no channel has type = "nats"; join a hub with topicline join, or see docs/team.md`)

// Run follows every shared channel until ctx ends, none is left, or done returns true.
// It takes up a changed config by itself. The caller holds the slot of background.Sync.
func Run(ctx context.Context, p paths.Paths, tell func(string), done func(config.Config) bool) error {
	for {
		stamps, watched := files.Stamps(p.Config()), []string{p.Config()}
		c := config.Load(p)
		if len(c.Shared()) == 0 && (c.Err == nil || done(c)) {
			return cmp.Or(c.Err, ErrNoChannel)
		}
		following, stop := context.WithCancel(ctx)
		var members sync.WaitGroup
		for _, name := range c.Shared() {
			creds := c.Channels[name].Creds
			stamps, watched = stamps+files.Stamps(creds), append(watched, creds)
			members.Go(func() { In(p, c, name).follow(following, tell) })
		}
		ended := false
		for !ended && files.Stamps(watched...) == stamps {
			select {
			case <-ctx.Done():
			case <-time.After(time.Second):
			}
			ended = ctx.Err() != nil || done(c)
		}
		stop()
		members.Wait()
		if ended {
			return nil
		}
	}
}

// Background is the task that autosync starts.
func Background() task.Func {
	noMeans := func(paths.Paths) []string { return nil }
	return background.Task(background.Sync, noMeans, func(ctx context.Context, p paths.Paths, isReplaced func() bool) {
		_ = Run(ctx, p, func(string) {}, func(c config.Config) bool {
			_ = background.WantWatcher(p, c, time.Now()) // A teammate's topic can go overdue with no window open here.
			return isReplaced() || len(c.Shared()) == 0 || isIdle(p, c, time.Now())
		})
	})
}

func isIdle(p paths.Paths, c config.Config, now time.Time) bool {
	unwanted := background.Sync(p).Wanted().Age(now)
	return unwanted > outboxTime || unwanted > idleTime && !slices.ContainsFunc(c.Shared(), func(name string) bool {
		waiting, _ := In(p, c, name).Waiting()
		return len(waiting) > 0
	})
}
