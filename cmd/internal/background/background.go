// Package background keeps the long-lived tasks running for as long as somebody wants them.
package background

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/refresh"
	"github.com/topicline/topicline/internal/task"
)

const (
	// restartPause keeps a task that cannot stay up from being started at every drawing.
	restartPause = 3 * time.Second
	// wishEvery is how often a wish is written down, however often it is made.
	wishEvery = 3 * time.Second
	maxSlots  = 16
)

// A Wish is a file whose time says when something was last wanted.
type Wish string

// Make notes that it is wanted now.
func (w Wish) Make(now time.Time) error {
	if w.Age(now) <= wishEvery {
		return nil
	}
	return files.Touch(string(w), now)
}

// Age is how long it is since the wish was last made, to within a few seconds.
func (w Wish) Age(now time.Time) time.Duration { return files.Age(string(w), now) }

// A Service is a task that stays. It runs with the environment of whoever started it, which may lack a secret
// that another process has. So each run lists its means, which are
// the variables and programs that it has, and gives way to one that has those and more.
type Service struct {
	task           task.Name
	folder, config string
}

// Sync keeps the shared channels in step.
func Sync(p paths.Paths) Service { return Service{task.Sync, p.SyncFolder(), p.Override} }

// Wanted is the wish that keeps the service running.
func (s Service) Wanted() Wish { return Wish(filepath.Join(s.folder, "wanted")) }

// Slot is held by the run that was started with the given means.
func (s Service) Slot(means ...string) refresh.Slot {
	name := "run"
	if len(means) > 0 {
		name += "-" + files.Key(means...)
	}
	return refresh.Slot(filepath.Join(s.folder, name))
}

// Want keeps a run with the given means going. It waits for nothing.
func (s Service) Want(now time.Time, means ...string) error {
	err := s.Wanted().Make(now)
	slot := s.Slot(means...)
	if slot.Running() || s.HasRunWith(means...) || !slot.Last().Due("", restartPause, now) {
		return err
	}
	return cmp.Or(s.Start(now, means...), err)
}

// Start starts a run with the given means at once, unless it is going already.
func (s Service) Start(now time.Time, means ...string) error {
	slot := s.Slot(means...)
	// A full disk is a likely reason for a job to go overdue, and the watcher must still tell of that.
	request := refresh.Request{Task: s.task, Args: []string{s.config}, NeedsNoRoom: s.task == task.Watch}
	err := cmp.Or(s.Wanted().Make(now), slot.Start(slot.Last(), request, now))
	if err != nil {
		return fmt.Errorf("cannot start topicline %s: %w", s.task, err)
	}
	return nil
}

// HasRunWith reports whether a run is going that has all the given means.
func (s Service) HasRunWith(means ...string) bool { return s.mostMeansWith(means) >= 0 }

// isSurpassed reports whether a run is going that has all the given means, and more.
func (s Service) isSurpassed(means []string) bool { return s.mostMeansWith(means) > len(means) }

// mostMeansWith counts the means of the best run that has the given ones. It is -1 if there is none.
func (s Service) mostMeansWith(means []string) (most int) {
	most = -1
	for _, folder := range files.Glob(s.folder, "run*") {
		slot := refresh.Slot(folder)
		has := strings.Fields(slot.Last().Output)
		lacksOne := slices.ContainsFunc(means, func(m string) bool { return !slices.Contains(has, m) })
		if !lacksOne && slot.Running() {
			most = max(most, len(has))
		}
	}
	return most
}

// A Run is what a service does. It returns once ctx ends, once nobody wants it, or once isReplaced returns true.
type Run func(ctx context.Context, p paths.Paths, isReplaced func() bool)

// Task makes the task that a service starts. means lists what this process has, as the callers of Want do.
func Task(service func(paths.Paths) Service, means func(paths.Paths) []string, run Run) task.Func {
	return refresh.Task(maxSlots, func(slot refresh.Slot, args []string) (string, func(), error) {
		p, err := paths.Find(args[0], "", "")
		program, programErr := os.Executable()
		if err = cmp.Or(err, programErr); err != nil {
			return "", nil, err
		}
		// Staying in the folder of whoever wanted it first would keep that from being removed or unmounted.
		_ = os.Chdir(filepath.VolumeName(p.State) + string(filepath.Separator))
		p = paths.Paths{UserConfig: p.UserConfig, Override: p.Override, State: p.State, Cache: p.Cache}
		has := means(p)
		// The identity changes after an upgrade, and once the service's files are removed.
		identity := func() string {
			count, at := slot.Attempts()
			return fmt.Sprint(files.Stamps(program), count, at.UnixNano())
		}
		first := identity()
		isReplaced := func() bool { return identity() != first || service(p).isSurpassed(has) }
		return strings.Join(has, " "), func() {
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			runtime.GOMAXPROCS(1) // Waking a second thread costs more than the work that it would share.
			run(ctx, p, isReplaced)
		}, nil
	})
}
