// Package outbox keeps what is on its way to a shared channel until it has arrived.
//
// It has one file for each topic, with the latest change alone.
package outbox

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/limits"
)

const formatVersion = 1

// An Item is a publish, or a clear if its Value is empty.
type Item struct {
	Version int `json:"version"`
	// ID is the box's Origin, a dot and something unique.
	ID    string    `json:"id"`
	At    time.Time `json:"at"`
	From  string    `json:"from"`
	Topic string    `json:"topic"`
	status.Status
	// Size, TTL and Expect are nil to keep the topic's own. The last two are in nanoseconds.
	Size   *int           `json:"size,omitempty"`
	TTL    *time.Duration `json:"ttl,omitempty"`
	Expect *time.Duration `json:"expect,omitempty"`
	// Tick marks a running command's progress, which no history records.
	Tick bool `json:"tick,omitempty"`
	// Since, if set, is the earlier time from which the change counts, as it is for a value that is put back.
	Since time.Time `json:"since,omitzero"`
	// Undoes is the ID of the item that this one takes back. It replaces that item, and otherwise only what is older than Since.
	Undoes string `json:"undoes,omitempty"`
	// RestoredBy is who put the value back after a clear.
	RestoredBy string `json:"restored_by,omitempty"`
	// LevelSince, if set, is an earlier time at which the topic already had this level. Unless
	// LevelIsNew says that it got the level then, the value that this replaces may have had it for longer.
	LevelSince time.Time `json:"level_since,omitzero"`
	LevelIsNew bool      `json:"level_is_new,omitempty"`
	// Warned is set if its publisher has been told that it replaces a teammate's error.
	Warned bool `json:"warned,omitempty"`
}

// Updated is the time from which the change counts.
func (i Item) Updated() time.Time { return cmp.Or(i.Since, i.At) }

// ErrOvertaken means that the topic has a newer value, which stays.
var ErrOvertaken = errors.New("a newer value is there")

// Over returns the topic that the item makes of what was there.
func (i Item) Over(old core.Topic) core.Topic {
	t := i.On(core.Topic{Name: i.Topic, Updated: i.Updated()})
	if old.Value == "" {
		old = core.Topic{}
	}
	t.Size = *cmp.Or(i.Size, &old.Size)
	t.TTL = core.Duration(*cmp.Or(i.TTL, (*time.Duration)(&old.TTL)))
	t.Expect = core.Duration(*cmp.Or(i.Expect, (*time.Duration)(&old.Expect)))
	if t.Expect == core.Never {
		t.Expect = 0
	}
	t.Since = i.LevelSince
	from := cmp.Or(t.Since, t.Updated)
	if old.Value != "" && !i.LevelIsNew && old.LevelAt(from) == t.LevelAt(t.Updated) {
		t.Since = old.SinceAt(from)
	}
	return t
}

// A Box is the folder with one channel's items.
type Box string

// In returns the box in a channel's folder.
func In(folder string) Box { return Box(filepath.Join(folder, "outbox")) }

func (b Box) file(topic string) string { return filepath.Join(string(b), files.Key(topic)+".json") }

// Origin marks the items that show as this machine's own. A copy of the home folder has the same one.
// It is empty until the first Put.
func (b Box) Origin() string {
	data, _ := files.ReadStored(string(b)+".origin", files.MiB)
	return strings.TrimSpace(string(data))
}

// OriginOf returns the Origin in an item's ID.
func OriginOf(id string) string {
	origin, _, _ := strings.Cut(id, ".")
	return origin
}

// Put stores an item durably, in place of any for its topic, and returns it as stored.
// If the item has an ID, the new one keeps its origin.
func (b Box) Put(i Item) (Item, error) {
	stored, err := b.PutLatest(func() ([]Item, error) { return []Item{i}, nil })
	if err != nil {
		return i, err
	}
	return stored[0], nil
}

// PutLatest stores the items that latest returns. It asks for them while no other
// process can store any, so what the last caller has read is what stays.
func (b Box) PutLatest(latest func() ([]Item, error)) (stored []Item, err error) {
	unlock, err := files.Lock(string(b), files.WriterWait)
	if err != nil {
		return nil, err
	}
	defer unlock()
	origin := b.Origin()
	if origin == "" {
		origin = rand.Text()[:12]
		if err := files.Replace(string(b)+".origin", []byte(origin+"\n")); err != nil {
			return nil, err
		}
	}
	items, err := latest()
	for _, i := range items {
		i.Version, i.ID, i.At = formatVersion, cmp.Or(OriginOf(i.ID), origin)+"."+rand.Text()[:12], i.At.UTC()
		if putErr := b.put(&i); putErr != nil {
			err = putErr
		} else {
			stored = append(stored, i)
		}
	}
	return stored, err
}

func (b Box) put(i *Item) error {
	switch old, err := read(b.file(i.Topic)); {
	case err != nil && len(b.files()) >= limits.Topics:
		return fmt.Errorf("the outbox is at its limit of %d topics", limits.Topics)
	case err != nil:
	case i.Undoes != "" && i.Undoes != old.ID:
		return ErrOvertaken
	case old.Value == "":
		// The clear that this replaces would have forgotten the options.
		i.Size, i.TTL, i.Expect = cmp.Or(i.Size, new(0)), cmp.Or(i.TTL, new(time.Duration)), cmp.Or(i.Expect, new(time.Duration))
		i.LevelIsNew = true
	default:
		i.Size, i.TTL, i.Expect = cmp.Or(i.Size, old.Size), cmp.Or(i.TTL, old.TTL), cmp.Or(i.Expect, old.Expect)
		if i.Level == old.Level && !i.LevelIsNew {
			i.LevelSince, i.LevelIsNew = cmp.Or(old.LevelSince, old.Updated()), old.LevelIsNew
		} else {
			i.LevelIsNew = true
		}
	}
	data, err := json.Marshal(i)
	if err == nil && i.Undoes == "" {
		err = files.AppendLines(b.issuedFile(), []byte(i.ID+"\n"), maxIssuedBytes, files.WriterWait)
	}
	if err != nil {
		return err
	}
	return files.Replace(b.file(i.Topic), append(data, '\n'))
}

// maxIssuedBytes holds the IDs of more items than a box can.
const maxIssuedBytes = 32 << 10

func (b Box) issuedFile() string { return string(b) + ".issued" }

// Issued returns a test of whether an ID is that of a recent publish or clear of this very box.
// The origin cannot tell, because a machine that was cloned from this one has it too.
func (b Box) Issued() func(id string) bool {
	ids := sync.OnceValue(func() string {
		recent, _ := files.ReadStored(b.issuedFile(), files.MiB)
		earlier, _ := files.ReadStored(b.issuedFile()+".1", files.MiB)
		return "\n" + string(earlier) + string(recent)
	})
	origin := b.Origin()
	return func(id string) bool {
		return origin != "" && OriginOf(id) == origin && strings.Contains(ids(), "\n"+id+"\n")
	}
}

// Follows reports whether an item is known to come after the one with an ID, whatever their times say.
func (b Box) Follows(i Item, id string) bool {
	if i.Undoes != "" {
		return id == i.Undoes
	}
	return b.Issued()(id)
}

func (b Box) files() (all []string) {
	entries, _ := os.ReadDir(string(b))
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			all = append(all, filepath.Join(string(b), entry.Name()))
		}
	}
	return all
}

func read(file string) (i Item, err error) {
	data, err := files.ReadStored(file, files.MiB)
	switch {
	case err != nil:
		return i, err
	case json.Unmarshal(data, &i) == nil && i.Version == formatVersion && i.Topic != "" && i.ID != "":
		return i, nil
	case i.Version > formatVersion:
		return i, fmt.Errorf("%s was written by a newer topicline; upgrade topicline", file)
	default:
		return i, fmt.Errorf("%s is damaged, and will not be sent; remove it", file)
	}
}

// Items returns what waits, oldest first. A file that cannot be read is reported, and left alone.
func (b Box) Items() (items []Item, err error) {
	for _, file := range b.files() {
		if i, readErr := read(file); readErr == nil {
			items = append(items, i)
		} else if !errors.Is(readErr, fs.ErrNotExist) {
			err = errors.Join(err, readErr)
		}
	}
	slices.SortFunc(items, func(a, b Item) int { return a.At.Compare(b.At) })
	return items, err
}

// Holds reports whether an item still waits, and has been neither sent nor replaced.
func (b Box) Holds(i Item) bool {
	stored, err := read(b.file(i.Topic))
	return err == nil && stored.ID == i.ID
}

// Done removes an item, unless another process has, or a later item has taken its place.
func (b Box) Done(i Item) (removed bool, err error) {
	unlock, err := files.Lock(string(b), files.WriterWait)
	if err != nil {
		return false, err
	}
	defer unlock()
	if !b.Holds(i) {
		return false, nil
	}
	return true, files.Remove(b.file(i.Topic))
}
