package alert

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/internal/files"
)

const (
	formatVersion = 1
	// An alert that is maxAge old is no longer worth sending.
	maxAge = 24 * time.Hour
)

// A queue is the folder with the alerts that one channel has not taken yet, each in a file.
type queue string

func queueOf(p paths.Paths, channel string) queue {
	return queue(filepath.Join(p.State, "alerts", files.Key(channel)))
}

// raisedFile has the time of the last incident for each key.
func (q queue) raisedFile() string { return string(q) + ".json" }

// troubleFile has the reason for the last failure. Its time is that of the next try.
func (q queue) troubleFile() string { return filepath.Join(string(q), "trouble") }

func (q queue) files() []string { return files.Glob(string(q), "*.json") }

// An unsent alert is one file of a queue.
type unsent struct {
	Version int           `json:"version"`
	Event   channel.Event `json:"event"`
	// Refusals counts how often the channel has refused this very alert. It then lets the others go first.
	Refusals int `json:"refusals,omitempty"`

	file string
}

func (q queue) put(i Incident) error {
	return unsent{Event: i.Event, file: filepath.Join(string(q), files.Key(i.Key, i.Since.UTC().String())+".json")}.save()
}

func (u unsent) save() error {
	u.Version = formatVersion
	data, err := json.Marshal(u)
	if err != nil {
		return err
	}
	return files.Replace(u.file, append(data, '\n'))
}

// read returns the alerts in the order of sending, and the files of those that are too old or have long been unreadable.
func (q queue) read(now time.Time) (alerts []unsent, dead []string) {
	for _, file := range q.files() {
		u := unsent{file: file}
		data, _ := files.ReadStored(file, files.MiB)
		isReadable := json.Unmarshal(data, &u) == nil && u.Version == formatVersion
		if isReadable && now.Sub(u.Event.Time) < maxAge {
			alerts = append(alerts, u)
		} else if isReadable || files.Age(file, now) >= maxAge {
			dead = append(dead, file)
		}
	}
	slices.SortFunc(alerts, func(a, b unsent) int {
		return cmp.Or(a.Refusals-b.Refusals, a.Event.Time.Compare(b.Event.Time), cmp.Compare(a.Event.Topic, b.Event.Topic))
	})
	return alerts, dead
}

// send empties the queue, unless another process is doing so. At the first failure it
// notes the reason, and no process tries again before the next of the pauses is over.
func (q queue) send(ctx context.Context, try func(channel.Event) error, pauses backoff.BackOff, now func() time.Time) error {
	if len(q.files()) == 0 {
		return nil
	}
	unlock, err := files.Lock(q.troubleFile(), 0)
	if err != nil {
		return nil // Another process is sending, or the folder is one that raise complains of.
	}
	defer unlock()
	if info, err := os.Stat(q.troubleFile()); err == nil && now().Before(info.ModTime()) && info.ModTime().Sub(now()) <= longestPause {
		return nil
	}
	alerts, dead := q.read(now())
	for _, file := range dead {
		_ = files.Remove(file)
	}
	for _, u := range alerts {
		if ctx.Err() != nil {
			return nil // The rest is left for the next watcher.
		}
		if err := try(u.Event); err != nil {
			return q.fail(u, err, pauses.NextBackOff(), now())
		}
		if err := files.Remove(u.file); err != nil {
			return q.fail(u, err, longestPause, now())
		}
		pauses.Reset()
		_ = os.Remove(q.troubleFile())
	}
	return nil
}

// longestPause bounds what a channel can ask for with Retry-After.
const longestPause = time.Hour

func (q queue) fail(u unsent, cause error, pause time.Duration, now time.Time) error {
	refusal, _ := errors.AsType[channel.Refusal](cause)
	if refusal.Final {
		u.Refusals++
		_ = u.save() // It then only keeps its place.
	}
	next := now.Add(min(max(pause, refusal.RetryAfter), longestPause))
	return errors.Join(cause, files.WriteCached(q.troubleFile(), []byte(cause.Error())), os.Chtimes(q.troubleFile(), next, next))
}

// Unsent returns the alerts that a channel has not taken, and why the last try failed if there has been one.
func Unsent(p paths.Paths, name string, now time.Time) (events []channel.Event, reason string) {
	q := queueOf(p, name)
	alerts, _ := q.read(now)
	for _, u := range alerts {
		events = append(events, u.Event)
	}
	text, _ := files.ReadStored(q.troubleFile(), files.MiB)
	return events, string(text)
}
