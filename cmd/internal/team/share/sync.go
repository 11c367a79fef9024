package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/team/autosync"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/refresh"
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
// It takes up a changed config by itself. The caller holds autosync.Slot.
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

// Background is the task that autosync.Start starts. The function beside runs for as long as
// the sync does, so that overdue topics are noticed with no window open.
func Background(beside func(context.Context, paths.Paths) (stop func())) task.Func {
	return refresh.Task(4, func(slot refresh.Slot, args []string) (string, func(), error) {
		p, err := paths.Find(args[0], "", "")
		program, programErr := os.Executable()
		if err = cmp.Or(err, programErr); err != nil {
			return "", nil, err
		}
		// Staying in the folder of whoever drew first would keep it from being removed or unmounted.
		_ = os.Chdir(filepath.VolumeName(p.State) + string(filepath.Separator))
		p.Folder, p.Project, p.Launch, p.Window = "", "", "", 0
		return "", func() {
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			runtime.GOMAXPROCS(1) // Waking a second thread costs more than the work that it would share.
			defer beside(ctx, p)()
			// After an upgrade, or once its files are removed, the next drawing starts a new one.
			identity := func() string {
				count, at := slot.Attempts()
				return fmt.Sprint(files.Stamps(program), count, at.UnixNano())
			}
			first := identity()
			_ = Run(ctx, p, func(string) {}, func(c config.Config) bool {
				return identity() != first || len(c.Shared()) == 0 || isIdle(p, c, time.Now())
			})
		}, nil
	})
}

func isIdle(p paths.Paths, c config.Config, now time.Time) bool {
	unwanted := autosync.Unwanted(p, now)
	return unwanted > outboxTime || unwanted > idleTime && !slices.ContainsFunc(c.Shared(), func(name string) bool {
		waiting, _ := In(p, c, name).Waiting()
		return len(waiting) > 0
	})
}
