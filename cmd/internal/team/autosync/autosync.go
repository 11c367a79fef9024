// Package autosync starts the background sync when a reader needs the shared topics.
package autosync

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
)

// Want keeps a sync running for the shared channels, if there are any. It waits
// for nothing, and returns the trouble that a person has to see to.
func Want(p paths.Paths, c config.Config, now time.Time) (err error) {
	names, start := c.Shared(), false
	if len(names) > 0 {
		err = background.Sync(p).Wanted().Make(now)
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
	if start {
		err = errors.Join(err, background.Sync(p).Want(now))
	}
	return err
}

// Start starts a sync in the background, unless one is running.
func Start(p paths.Paths) error { return background.Sync(p).Start(time.Now()) }

// Await is Want for a command that reads once. It gives a sync that is just starting a moment to catch up.
func Await(p paths.Paths, c config.Config) error {
	const patience = 2 * time.Second
	start, since := time.Now(), time.Time{}
	if len(c.Shared()) == 0 {
		return nil
	}
	needsStart := !background.Sync(p).Slot().Running()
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
