// Package mirror is this machine's copy of a shared channel's topics.
//
// The copy is a file in the registry's format. It is apart from the registry
// so that no flood of shared topics can push out a local one.
package mirror

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/limits"
	"github.com/topicline/topicline/internal/registryfile"
)

// Mirror is the folder with one channel's copy.
type Mirror string

// Of returns a channel's mirror.
func Of(p paths.Paths, channel string) Mirror { return Mirror(p.Shared(channel)) }

func (m Mirror) path(name string) string { return filepath.Join(string(m), name) }

// File holds the topics.
func (m Mirror) File() string { return m.path("mirror.json") }

// Read returns the topics that are live by a registry's settings, newest first.
// A damaged copy counts as empty, because the next sync replaces it.
func (m Mirror) Read(like core.Registry, now time.Time) []core.Topic {
	like.Path = m.File()
	topics, _ := like.Read(now)
	return topics
}

// A State is what a mirror holds.
type State struct {
	Topics []core.Topic
	// Through is the server's time of the last message that it reflects.
	Through time.Time
	// Partial is set if the bucket has topics for which there was no room.
	Partial bool
}

// Partial reports whether the bucket has topics for which the mirror had no room.
func (m Mirror) Partial() bool {
	_, err := os.Stat(m.path("partial"))
	return err == nil
}

// Update replaces the mirror with what change makes of it, unless that returns
// false. What does not fit is left out, oldest first.
func (m Mirror) Update(change func(*State) bool) error {
	unlock, err := files.Lock(m.File(), time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	data, _ := files.ReadStored(m.File(), files.MiB)
	state := State{m.AsPublished(), gjson.GetBytes(data, "through").Time(), m.Partial()}
	if !change(&state) {
		return nil
	}
	slices.SortStableFunc(state.Topics, func(a, b core.Topic) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.Name, b.Name)) })
	var records []registryfile.Record
	for _, t := range state.Topics[:min(len(state.Topics), limits.Topics)] {
		records = append(records, registryfile.Record{Topic: t})
	}
	data, fitted, err := registryfile.Encode(fmt.Sprintf(`, "through": %q`, state.Through.UTC().Format(time.RFC3339Nano)), records, maxBytes)
	if err != nil {
		return err
	}
	// In this order, no reader takes a partial mirror for a whole one.
	if state.Partial || fitted < len(state.Topics) {
		return cmp.Or(files.WriteCached(m.path("partial"), nil), files.ReplaceCached(m.File(), data))
	}
	if err = files.ReplaceCached(m.File(), data); err == nil {
		_ = os.Remove(m.path("partial"))
	}
	return err
}

// AsPublished returns every topic, expired or not. One that was published without a size has the size zero.
func (m Mirror) AsPublished() []core.Topic {
	topics := m.Read(core.Registry{Size: -1}, time.Time{})
	for i := range topics {
		topics[i].Size = max(topics[i].Size, 0)
	}
	return topics
}

// maxBytes, with limits.Topics, bounds what a flood adds to each drawing.
const maxBytes = 512 << 10
