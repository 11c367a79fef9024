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

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/internal/backoff"
	"github.com/topicline/topicline/internal/files"
)

const (
	formatVersion = 1
	// A message that is maxAge old is no longer worth sending.
	maxAge    = 24 * time.Hour
	maxUnsent = 5000

	firstPause   = 500 * time.Millisecond
	longestPause = time.Minute
	// longestHold bounds what a channel can ask for with Retry-After.
	longestHold = time.Hour
)

// A queue has the messages that one channel has not taken yet, each in a file.
type queue struct {
	folder string
	// raised is the file that has the time of the last incident for each key. An incident is raised once for all configs.
	raised string
}

// queueOf gives another config a queue of its own, because that may give the channel's name to another destination.
func queueOf(p paths.Paths, channel string) queue {
	q := queue{folder: p.Queue(channel), raised: p.Queue(channel) + ".json"}
	if p.Config() != p.UserConfig {
		q.folder = p.Queue(channel + "\x00" + p.Override)
	}
	return q
}

// troubleFile has the reason for the last failure, and whoever sends holds its lock.
// Its time is that of the next try, which a process of release 0.3 goes by.
func (q queue) troubleFile() string { return filepath.Join(q.folder, "trouble") }

func (q queue) room() int { return maxUnsent - len(jsonFiles(q.folder)) }

// A message is an alert or a forward that is unsent.
type message struct {
	Version int           `json:"version"`
	Event   channel.Event `json:"event"`
	// Refusals counts how often the channel has refused this very message. It then lets the others go first.
	Refusals int `json:"refusals,omitempty"`
	// Failures counts all its tries, of which the last ended at Tried. Hold is the pause that the channel asked for then.
	Failures int           `json:"failures,omitempty"`
	Tried    time.Time     `json:"tried,omitzero"`
	Hold     time.Duration `json:"hold,omitempty"`

	file string
}

// put queues an event under a key. After an error it is queued for this process alone.
func (q queue) put(key string, e channel.Event) error {
	return message{Event: e, file: filepath.Join(q.folder, key+".json")}.save()
}

func (m message) save() error {
	m.Version = formatVersion
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return save(m.file, append(data, '\n'))
}

// read returns the messages in the order of sending, and the files of those that are too old or have long been unreadable.
func (q queue) read(now time.Time) (unsent []message, dead []string) {
	for _, file := range jsonFiles(q.folder) {
		m := message{file: file}
		isReadable := json.Unmarshal(load(file), &m) == nil && m.Version == formatVersion
		switch {
		case !isReadable:
			if files.Age(file, now) >= maxAge {
				dead = append(dead, file)
			}
		case now.Sub(m.Event.Time) >= maxAge:
			dead = append(dead, file)
		default:
			unsent = append(unsent, m)
		}
	}
	slices.SortFunc(unsent, func(a, b message) int {
		return cmp.Or(a.Refusals-b.Refusals, a.Event.Time.Compare(b.Event.Time), cmp.Compare(a.Event.Topic, b.Event.Topic))
	})
	return unsent, dead
}

// nextTry is when the first of some messages is due. A message that is newer than
// the last failure ends the pause after it, unless the channel itself asked for that pause.
func nextTry(unsent []message, now time.Time) time.Time {
	last := slices.MaxFunc(unsent, func(a, b message) int { return a.Tried.Compare(b.Tried) })
	if last.Tried.After(now) {
		return now // The clock has stepped back.
	}
	pause := backoff.Pause(unsent[0].Failures, firstPause, longestPause)
	if slices.ContainsFunc(unsent, func(m message) bool { return m.Event.Time.After(last.Tried) && !m.Event.Time.After(now) }) {
		pause = 0
	}
	if next := last.Tried.Add(max(pause, last.Hold)); next.After(now) {
		return next
	}
	return now
}

// send empties the queue if it is due, unless another process is doing so. It stops at the first failure.
func (q queue) send(ctx context.Context, try func(channel.Event) error, now func() time.Time) error {
	unlock, err := files.Lock(q.troubleFile(), 0)
	if errors.Is(err, files.ErrLocked) {
		return nil
	} else if err == nil { // On a disk with no room for the lock, the messages are in this process's memory.
		defer unlock()
	}
	start := now()
	unsent, dead := q.read(start)
	for _, file := range dead {
		_ = remove(file)
	}
	if len(unsent) == 0 || nextTry(unsent, start).After(start) {
		return nil
	}
	for _, m := range unsent {
		if ctx.Err() != nil {
			return nil
		}
		m.Event.Delay = now().Sub(m.Event.Time)
		if err := try(m.Event); err != nil {
			return q.fail(m, err, now())
		}
		if err := remove(m.file); err != nil {
			spilled.Store(m.file, []byte{}) // This hides the file, or it would be sent at every pass.
		}
		_ = os.Remove(q.troubleFile())
	}
	return nil
}

// fail notes a failure for the next try and for doctor, and returns its cause.
func (q queue) fail(m message, cause error, now time.Time) error {
	refusal, _ := errors.AsType[channel.Refusal](cause)
	if refusal.Final {
		m.Refusals++
	}
	m.Failures++
	m.Tried = now.UTC()
	m.Hold = min(refusal.RetryAfter, longestHold)
	_ = m.save() // If that fails, this process still keeps the pause.
	if files.WriteCached(q.troubleFile(), []byte(cause.Error())) == nil {
		_ = files.Touch(q.troubleFile(), nextTry([]message{m}, now))
	}
	return cause
}

// Unsent returns the alerts and forwards that a channel has not taken, and why the last try failed if there has been one.
func Unsent(p paths.Paths, name string, now time.Time) (events []channel.Event, reason string) {
	q := queueOf(p, name)
	unsent, _ := q.read(now)
	for _, m := range unsent {
		events = append(events, m.Event)
	}
	return events, string(load(q.troubleFile()))
}
