// Package alert keeps the queue on disk through which forwards and alerts reach a channel.
//
// A message stays there until the channel has taken it or it is a day old. Any number of
// processes may raise and send: the first to see an incident queues it, and one sends at a time.
package alert

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/internal/files"
)

const (
	// maxRemembered bounds the file of raised incidents.
	maxRemembered = 4000
	// jitter is how far two readings of one shared topic's time can differ.
	jitter = time.Second
)

// An Incident is something that needs a person now.
type Incident struct {
	Key string
	// Since is when the silence or the wait began, and After is how long it had to last to be an incident.
	Since time.Time
	After time.Duration
	Event channel.Event

	// formerKey, if set, is the key under which release 0.2 may have raised it.
	formerKey string
}

func (i Incident) isAmong(raised map[string]time.Time) bool {
	return slices.ContainsFunc([]string{i.Key, i.formerKey}, func(key string) bool {
		since, found := raised[key]
		return found && i.Since.Sub(since).Abs() <= min(i.After, jitter)
	})
}

// Raise queues each incident for each channel, unless some process already has. A Sender sends them.
func Raise(p paths.Paths, channels []string, incidents []Incident, now time.Time) (err error) {
	for _, name := range channels {
		if raiseErr := queueOf(p, name).raise(incidents, now); raiseErr != nil {
			err = fmt.Errorf("an alert for %s is kept only in memory: %w", name, raiseErr)
		}
	}
	return err
}

// raise notes an incident as raised only after it is in the queue, so a kill can repeat an alert but not lose it.
func (q queue) raise(incidents []Incident, now time.Time) error {
	if len(incidents) == 0 {
		return nil
	}
	unlock, err := files.Lock(q.raised, 0)
	if errors.Is(err, files.ErrLocked) {
		return nil // Whoever holds the lock is raising the same incidents, and the caller looks again in a moment.
	} else if err == nil { // On a disk with no room for the lock, the rest happens in this process's memory.
		defer unlock()
	}
	var raised map[string]time.Time
	_ = json.Unmarshal(load(q.raised), &raised) // Without it, an alert is at worst repeated.
	next := map[string]time.Time{}
	if len(raised) < maxRemembered {
		maps.Copy(next, raised)
	}
	var putErr error
	added, room := 0, q.room()
	for _, i := range incidents {
		if i.isAmong(raised) {
			next[i.Key] = cmp.Or(raised[i.Key], i.Since)
		} else if added < room && !i.isAmong(next) {
			i.Event.Time = now.UTC()
			putErr = cmp.Or(q.put(files.Key(i.Key, i.Since.UTC().String()), i.Event), putErr)
			next[i.Key] = i.Since
			added++
		}
	}
	if added == 0 {
		return nil
	}
	data, _ := json.Marshal(next) // The times have just been written as JSON, or read from it.
	if putErr != nil {
		spilled.Store(q.raised, data) // The disk must not note an alert that it does not have.
		return putErr
	}
	return save(q.raised, data)
}
