package core

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/internal/files"
)

const (
	// maxFileBytes is well above what the limits on topics allow, fully escaped.
	maxFileBytes = 64 * files.MiB
	maxSetAside  = 3
)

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
	d, err := r.load()
	return r.live(d.topics, now), err
}

func (r Registry) load() (document, error) {
	data, err := files.ReadOptional(r.Path, maxFileBytes)
	if err != nil {
		return document{}, fmt.Errorf("cannot read the registry: %w", err)
	}
	d, err := decode(data)
	if err != nil {
		return d, fmt.Errorf("%s %w", r.Path, err)
	}
	// A hand edit may leave the records in any order, and without a size.
	for i := range d.topics {
		if d.topics[i].Size < 1 {
			d.topics[i].Size = r.size()
		}
	}
	slices.SortStableFunc(d.topics, newestFirst)
	return d, nil
}

func (r Registry) size() int { return cmp.Or(r.Size, DefaultSize) }

// Life is how long after its last update a topic expires, or Never. Without a TTL of its own,
// a topic that promises an update lasts for the registry's TTL from the moment at which it goes overdue.
func (r Registry) Life(t Topic) Duration {
	if r.TTL == 0 {
		return Never
	}
	life := t.TTL
	if life == 0 {
		life = r.TTL + min(t.Expect, Never-r.TTL)
	}
	if t.Run.Live {
		return max(life, Duration(day))
	}
	return life
}

// Expired reports whether a topic's time is up.
func (r Registry) Expired(t Topic, now time.Time) bool {
	life := r.Life(t)
	return life != Never && now.Sub(t.LastSeen()) >= time.Duration(life)
}

func (r Registry) live(topics []Topic, now time.Time) []Topic {
	return slices.DeleteFunc(topics, func(t Topic) bool { return r.Expired(t, now) })
}

// update replaces the live topics with what change makes of them, and then calls
// stored, all under the lock. If the file was corrupt, it returns where that file now is.
func (r Registry) update(now time.Time, change func([]Topic, time.Time) ([]Topic, error), stored func()) (setAside string, err error) {
	asked := time.Now()
	unlock, err := files.Lock(r.Path, files.WriterWait)
	if err != nil {
		return "", r.writeError(err)
	}
	defer unlock()
	// A time from before the wait would push back the topics of all who wrote meanwhile.
	if isClockReading := now != now.Round(0); isClockReading {
		now = now.Add(time.Since(asked).Truncate(100 * time.Millisecond))
	} else if now.IsZero() {
		now = time.Now()
	}

	d, err := r.load()
	isCorrupt := errors.Is(err, ErrCorrupt)
	if err != nil && !isCorrupt {
		return "", err
	}
	topics, err := change(r.live(slices.Clone(d.topics), now), now)
	if err != nil || !isCorrupt && slices.Equal(topics, d.topics) {
		return "", err
	}
	data, err := document{topics, d.unknown}.encode()
	if err == nil && isCorrupt {
		setAside, err = r.setAside()
	}
	if err == nil {
		err = files.Replace(r.Path, data)
	}
	if err != nil {
		return "", r.writeError(err)
	}
	stored()
	return setAside, nil
}

// setAside copies the real file, so that a link to it stays whole, and removes older copies.
func (r Registry) setAside() (string, error) {
	path, err := files.RealPath(r.Path)
	if err != nil {
		return "", err
	}
	data, err := files.Read(path, maxFileBytes)
	if err != nil {
		return "", err
	}
	// The name comes from the real clock, so that it never repeats.
	name := path + ".corrupt-" + time.Now().UTC().Format("20060102T150405.000000000")
	if err := files.Replace(name, data); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	older := slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		return !strings.HasPrefix(e.Name(), filepath.Base(path)+".corrupt-") || e.Name() == filepath.Base(name)
	})
	for _, entry := range older[:max(len(older)+1-maxSetAside, 0)] {
		_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
	}
	return name, nil
}

func (r Registry) writeError(cause error) error {
	return fmt.Errorf("cannot write %s, so nothing was changed: %w", r.Path, cause)
}
