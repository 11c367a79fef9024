package core

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/topicline/topicline/internal/files"
)

// maxFileBytes is twice what the limits on topics allow, fully escaped.
const maxFileBytes = 64 * files.MiB

// A Registry is the file of topics. It holds no state, so any number of
// goroutines and processes can use the same Path at once.
type Registry struct {
	Path string
	// TTL is the lifetime of a topic that has none of its own. While it is
	// zero nothing expires at all, which is what a caller that cannot tell
	// the user's wish should ask for.
	TTL Duration
	// Size is a new topic's size. Zero means DefaultSize.
	Size int
}

// Read returns the live topics of every project, newest first. It takes no
// lock and never writes. A missing file is an empty registry.
func (r Registry) Read(now time.Time) ([]Topic, error) {
	topics, err := r.load()
	return r.live(topics, now), err
}

func (r Registry) load() ([]Topic, error) {
	data, err := files.ReadText(r.Path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the registry: %w", err)
	}
	topics, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s %w", r.Path, err)
	}
	// A hand edit may leave the records in any order, and without a size.
	slices.SortStableFunc(topics, func(a, b Topic) int { return b.Updated.Compare(a.Updated) })
	for i, t := range topics {
		if t.Size < 1 {
			topics[i].Size = r.size()
		}
	}
	return topics, nil
}

func (r Registry) size() int { return cmp.Or(r.Size, DefaultSize) }

func (r Registry) live(topics []Topic, now time.Time) []Topic {
	if r.TTL == 0 {
		return topics
	}
	return slices.DeleteFunc(topics, func(t Topic) bool {
		ttl := cmp.Or(t.TTL, r.TTL)
		return ttl != Never && now.Sub(t.Updated) >= time.Duration(ttl)
	})
}

// update replaces the live topics with what change makes of them, under the
// lock. If the file was corrupt, it returns where that file now is.
func (r Registry) update(now time.Time, change func([]Topic) ([]Topic, error)) (setAside string, err error) {
	unlock, err := files.Lock(r.Path, files.WriterWait)
	if err != nil {
		return "", r.writeError(err)
	}
	defer unlock()

	stored, err := r.load()
	isCorrupt := errors.Is(err, ErrCorrupt)
	if err != nil && !isCorrupt {
		return "", err
	}
	topics, err := change(r.live(slices.Clone(stored), now))
	if err != nil || !isCorrupt && slices.Equal(topics, stored) {
		return "", err
	}
	data, err := encode(topics)
	if err != nil {
		return "", r.writeError(err)
	}
	if isCorrupt {
		// The name comes from the real clock, so that it never repeats.
		setAside = r.Path + ".corrupt-" + time.Now().UTC().Format("20060102T150405.000000000")
		if err := os.Rename(r.Path, setAside); err != nil {
			return "", r.writeError(err)
		}
	}
	if err := files.Replace(r.Path, data); err != nil {
		if isCorrupt {
			_ = os.Rename(setAside, r.Path)
		}
		return "", r.writeError(err)
	}
	return setAside, nil
}

func (r Registry) writeError(cause error) error {
	return fmt.Errorf("cannot write %s, so nothing was changed: %w", r.Path, cause)
}
