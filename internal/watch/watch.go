// Package watch tells when files have changed, so that a command that waits uses no CPU meanwhile.
package watch

import (
	"context"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/topicline/topicline/internal/files"
)

// pollEvery is for a system that has no watch left to give.
const pollEvery = 200 * time.Millisecond

// Folders signals each change to a file directly in one of the folders, until ctx ends. Signals
// that have not been received are merged into one. Locks, temporary files and changed times do not count.
func Folders(ctx context.Context, folders ...string) <-chan struct{} {
	changed := make(chan struct{}, 1)
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		go forward(ctx, new(fsnotify.Watcher), time.Tick(pollEvery), changed)
		return changed
	}
	var polls <-chan time.Time
	for _, folder := range folders {
		if files.MakeFolder(folder) != nil || watcher.Add(folder) != nil {
			polls = time.Tick(pollEvery)
		}
	}
	go func() {
		forward(ctx, watcher, polls, changed)
		_ = watcher.Close()
	}()
	return changed
}

func forward(ctx context.Context, watcher *fsnotify.Watcher, polls <-chan time.Time, changed chan<- struct{}) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-polls:
		case <-watcher.Errors: //nolint:errcheck // Whatever it is, events were lost, so anything may have changed.
		case event := <-watcher.Events:
			if kind := filepath.Ext(event.Name); event.Op == fsnotify.Chmod || kind == ".lock" || kind == ".tmp" {
				continue
			}
		}
		select {
		case changed <- struct{}{}:
		default:
		}
	}
}
