package fleet

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/remote"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/backoff"
)

const (
	firstRetry, longestRetry = time.Second, 30 * time.Second
	// storeEvery is how often a remote's list is stored again while it stays the same, which tells readers that it still holds.
	storeEvery = 30 * time.Second
)

// storeRemote puts a remote's list or failure into the roster.
func storeRemote(p paths.Paths, name string, list remote.List, err error, isFollowed bool) {
	a := roster.Answer{Source: roster.Remote, Profile: name, Asked: roster.Now(), Notes: list.Notes}
	a.IsFollowed = isFollowed
	a.Unfinished = list.Unfinished
	if failure, ok := errors.AsType[remote.Failure](err); ok {
		a.Trouble = failure.Error()
		a.State = failure.State
	} else if err != nil {
		return
	}
	_, _ = roster.Update(p, func(r *roster.Roster) { r.List(a, list.Entries) }) // If this fails, readers say that the remote has not answered.
}

// askRemotes asks, all at once, those that no watcher follows.
func askRemotes(ctx context.Context, p paths.Paths, r *roster.Roster, c config.Config) (asked bool) {
	var askers sync.WaitGroup
	defer askers.Wait()
	for name, command := range c.Remotes {
		if last := r.LastAnswer(roster.Remote, name); last.IsFollowed && roster.Now().Sub(last.Asked) < askEvery {
			continue
		}
		asked = true
		askers.Go(func() {
			list, err := remote.Remote{Name: name, Command: command}.Ask(ctx)
			storeRemote(p, name, list, err, false)
		})
	}
	return asked
}

// followers are the watcher's connections to the remotes.
type followers struct {
	remotes map[string][]string
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// keep follows the given remotes, and no others. changed is called when there is news.
func (f *followers) keep(ctx context.Context, p paths.Paths, remotes map[string][]string, changed func()) {
	if maps.EqualFunc(f.remotes, remotes, slices.Equal) {
		return
	}
	if len(f.remotes) > 0 {
		f.cancel()
		f.running.Wait()
		_, _ = roster.Update(p, func(r *roster.Roster) { r.Forget(roster.Remote) }) // If this fails, their lists lapse in two minutes.
	}
	f.remotes = remotes
	ctx, f.cancel = context.WithCancel(ctx)
	for name, command := range remotes {
		f.running.Go(func() { follow(ctx, p, remote.Remote{Name: name, Command: command}, changed) })
	}
}

func follow(ctx context.Context, p paths.Paths, r remote.Remote, changed func()) {
	for failures := 1; ; failures++ {
		var stored remote.List
		var storedAt roster.Moment
		started := roster.Now()
		err := r.Follow(ctx, func(list remote.List) bool {
			if now := roster.Now(); now.Sub(storedAt) >= storeEvery || !isSameList(list, stored) {
				stored, storedAt = list, now
				storeRemote(p, r.Name, list, nil, true)
				changed()
			}
			return true
		})
		if ctx.Err() != nil {
			return
		}
		storeRemote(p, r.Name, remote.List{}, err, true)
		// A connection that drops as soon as it is made is no sign that the trouble is over.
		if !storedAt.IsZero() && roster.Now().Sub(started) > longestRetry {
			failures = 1
		}
		if !backoff.Sleep(ctx, backoff.Pause(failures, firstRetry, longestRetry)) {
			return
		}
	}
}

// isSameList ignores the times, which differ a little each time that they are read against the remote's clock.
func isSameList(a, b remote.List) bool {
	isSameWindow := func(x, y roster.Window) bool { return x.Name == y.Name }
	isSameRest := slices.Equal(a.Notes, b.Notes) && slices.EqualFunc(a.Unfinished, b.Unfinished, isSameWindow)
	return isSameRest && slices.EqualFunc(a.Entries, b.Entries, func(x, y roster.Entry) bool {
		x.Listing.Touched = y.Listing.Touched
		return reflect.DeepEqual(x, y)
	})
}
