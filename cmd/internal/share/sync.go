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

	"github.com/topicline/topicline/cmd/internal/mirror"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/store"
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
// It takes up a changed config by itself. The caller holds mirror.SyncSlot.
func Run(ctx context.Context, p paths.Paths, tell func(string), done func(store.Store) bool) error {
	for {
		stamps, watched := files.Stamps(p.Config()), []string{p.Config()}
		s := store.Open(p)
		if len(s.Config.Shared()) == 0 && (s.Config.Err == nil || done(s)) {
			return cmp.Or(s.Config.Err, ErrNoChannel)
		}
		following, stop := context.WithCancel(ctx)
		var members sync.WaitGroup
		for _, name := range s.Config.Shared() {
			creds := s.Config.Channels[name].Creds
			stamps, watched = stamps+files.Stamps(creds), append(watched, creds)
			members.Go(func() { In(s, name).follow(following, tell) })
		}
		ended := false
		for !ended && files.Stamps(watched...) == stamps {
			select {
			case <-ctx.Done():
			case <-time.After(time.Second):
			}
			ended = ctx.Err() != nil || done(s)
		}
		stop()
		if members.Wait(); ended {
			return nil
		}
	}
}

// Background is the task that mirror.StartSync starts. While it lives, it also runs beside.
func Background(beside func(context.Context, paths.Paths)) task.Func {
	return refresh.Task(4, func(slot refresh.Slot, args []string) (string, func(), error) {
		p, err := paths.Find(args[0], "", "")
		program, programErr := os.Executable()
		if err = cmp.Or(err, programErr); err != nil {
			return "", nil, err
		}
		// Staying in the folder of whoever drew first would keep it from being removed or unmounted.
		_ = os.Chdir(filepath.VolumeName(p.State) + string(filepath.Separator))
		p.Folder, p.Project, p.Launch = "", "", ""
		return "", func() {
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			runtime.GOMAXPROCS(1) // Waking a second thread costs more than the work that it would share.
			go beside(ctx, p)
			// After an upgrade, or once its files are removed, the next drawing starts a new one.
			identity := func() string {
				count, at := slot.Attempts()
				return fmt.Sprint(files.Stamps(program), count, at.UnixNano())
			}
			first := identity()
			_ = Run(ctx, p, func(string) {}, func(s store.Store) bool {
				return identity() != first || len(s.Config.Shared()) == 0 || isIdle(s, time.Now())
			})
		}, nil
	})
}

func isIdle(s store.Store, now time.Time) bool {
	unwanted := mirror.Unwanted(s.Paths, now)
	return unwanted > outboxTime || unwanted > idleTime && !slices.ContainsFunc(s.Config.Shared(), func(name string) bool {
		waiting, _ := In(s, name).Waiting()
		return len(waiting) > 0
	})
}
