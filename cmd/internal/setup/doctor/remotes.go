package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/topicline/topicline/cmd/internal/window/remote"
)

// checkRemotes runs each remote's command as the watcher does, and so with the PATH that a command gets there.
func (d *doctor) checkRemotes(ctx context.Context) {
	names := slices.Sorted(maps.Keys(d.config.Remotes))
	lists, failures := make([]remote.List, len(names)), make([]error, len(names))
	var askers sync.WaitGroup
	for i, name := range names {
		askers.Go(func() { lists[i], failures[i] = remote.Remote{Name: name, Command: d.config.Remotes[name]}.Ask(ctx) })
	}
	askers.Wait()
	for i, name := range names {
		failure, _ := errors.AsType[remote.Failure](failures[i])
		d.report("remote", fmt.Sprintf("%s answers; windows open there: %d", name, len(lists[i].Entries)), failures[i], failure.Cure)
		for _, note := range lists[i].Notes {
			d.print("!", "remote", note)
		}
	}
}
