// Package autosync starts the background sync when a reader needs the shared topics.
package autosync

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/refresh"
	"github.com/topicline/topicline/internal/task"
)

// restartPause keeps a sync that cannot stay up from being started at every drawing.
const restartPause = 3 * time.Second

// Slot is held by the one sync of a user.
func Slot(p paths.Paths) refresh.Slot {
	return refresh.Slot(filepath.Join(p.Shared(""), ".sync", "run"))
}

func wantedFile(p paths.Paths) string { return filepath.Join(p.Shared(""), ".sync", "wanted") }

// Unwanted is how long it is since anyone called Want, to within half a minute.
func Unwanted(p paths.Paths, now time.Time) time.Duration { return files.Age(wantedFile(p), now) }

// Want keeps a sync running for the shared channels, if there are any. It waits
// for nothing, and returns the trouble that a person has to see to.
func Want(p paths.Paths, c config.Config, now time.Time) (err error) {
	names, start := c.Shared(), false
	if len(names) > 0 && Unwanted(p, now) > 30*time.Second {
		err = files.Touch(wantedFile(p), now)
	}
	for _, name := range names {
		if m := mirror.Of(p, name); !m.Current(now) {
			_, urlErr := c.Channels[name].URL()
			start = start || urlErr == nil
			if trouble := cmp.Or(urlErr, m.LastingTrouble()); trouble != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", name, trouble))
			}
		}
	}
	if start && Slot(p).Last().Due("", restartPause, now) {
		err = errors.Join(err, Start(p))
	}
	return err
}

// Start starts a sync in the background, unless one is running.
func Start(p paths.Paths) error {
	slot := Slot(p)
	err := cmp.Or(files.Touch(wantedFile(p), time.Now()),
		slot.Start(slot.Last(), refresh.Request{Task: task.Sync, Args: []string{p.Override}}, time.Now()))
	if err != nil {
		return fmt.Errorf("cannot start topicline sync: %w", err)
	}
	return nil
}

// Await is Want for a command that reads once. It gives a sync that is just starting a moment to catch up.
func Await(p paths.Paths, c config.Config) error {
	const patience = 2 * time.Second
	start, since := time.Now(), time.Time{}
	if len(c.Shared()) == 0 {
		return nil
	}
	needsStart := !Slot(p).Running()
	if needsStart {
		since = start.Add(-50 * time.Millisecond) // A file's time comes from a coarser clock.
	}
	var err error
	for _, name := range c.Shared() {
		m := mirror.Of(p, name)
		_, urlErr := c.Channels[name].URL()
		if urlErr == nil && needsStart {
			needsStart, err = false, Start(p)
		}
		for urlErr == nil && !m.Current(time.Now()) && !m.FailedSince(since) && time.Since(start) < patience {
			time.Sleep(5 * time.Millisecond)
		}
		if m.OutOfDate(time.Now()) {
			err = cmp.Or(err, fmt.Errorf("the topics from %s are out of date; run topicline doctor", name))
		}
	}
	return cmp.Or(Want(p, c, time.Now()), err)
}
