package history

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

// A Reader returns each entry once, across rotations. It keeps no file open
// between calls, because on Windows that would block the rotation.
type Reader struct {
	paths paths.Paths
	since time.Time
	topic string
	read  map[string]position
	// moments has each topic's latest missed promise and latest repeat, so that neither is returned twice.
	moments map[momentKey]Entry
	// withOverdue lets through the entries that only tell how promises were kept.
	withOverdue bool
}

type momentKey struct {
	topic, project, channel string
	window                  int
	overdue                 bool
}

// A position is how far a file has been read. Its first line tells it from a later file of the same name.
type position struct {
	head   string
	offset int64
}

// NewReader starts with the oldest entry at or after since.
func NewReader(p paths.Paths, since time.Time) *Reader {
	return &Reader{paths: p, since: since, read: map[string]position{}, moments: map[momentKey]Entry{}}
}

// Only makes the reader skip the entries of all other names.
func (r *Reader) Only(topic string) *Reader {
	r.topic = topic
	return r
}

// WithOverdue makes the reader return the moments at which topics went overdue too, and the last repeat of each promise.
func (r *Reader) WithOverdue() *Reader {
	r.withOverdue = true
	return r
}

// Next returns the entries that were added since the last call, oldest first.
func (r *Reader) Next() (entries []Entry, err error) {
	for _, file := range allFiles(r.paths) {
		_, isKnown := r.read[file]
		data, readErr := r.next(file)
		if !isKnown {
			for _, path := range files.Glob(repeatsOf(file), "*.json") {
				repeat, _ := files.ReadStored(path, files.MiB)
				data = append(data, repeat...)
			}
		}
		entries, err = append(entries, parse(data, r.since, r.topic)...), errors.Join(err, readErr)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Time.Compare(b.Time) })
	return slices.DeleteFunc(entries, r.skips), err
}

func (r *Reader) skips(e Entry) bool {
	if !e.Overdue && !e.Repeated {
		return false
	}
	key := momentKey{e.Topic, e.AsTopic().Project, e.Channel, e.Window, e.Overdue}
	isKnown := SameMoment(e, r.moments[key])
	r.moments[key] = e
	isAboutAPromise := e.Overdue || e.Level != core.Error
	return isKnown || isAboutAPromise && !r.withOverdue
}

func (r *Reader) next(file string) ([]byte, error) {
	path, err := files.RealPath(file)
	if err != nil {
		return nil, err
	}
	from := r.read[file]
	data, reached, err := readFrom(path, from)
	if err != nil || reached.head == from.head && from.head != "" {
		r.read[file] = cmp.Or(reached, from)
		return data, err
	}
	// This is the first call, or the file has been rotated since the last.
	older, olderReached, err := readFrom(path+".1", from)
	if olderReached.head == reached.head {
		older = nil // It was rotated between the two reads.
	}
	r.read[file] = cmp.Or(reached, olderReached)
	return append(older, data...), err
}

// readFrom returns the whole lines after a position, or all of them if that was in another file.
func readFrom(path string, from position) ([]byte, position, error) {
	f, info, err := files.Open(path, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, position{}, nil
	}
	if err != nil {
		return nil, position{}, err
	}
	defer f.Close()
	const headBytes = 64 // The time is in them.
	head := make([]byte, headBytes)
	if n, _ := f.ReadAt(head, 0); string(head[:n]) != from.head || from.offset > info.Size() {
		from = position{head: string(head[:n])}
	}
	from.offset = max(from.offset, info.Size()-2*maxBytes)
	data := make([]byte, info.Size()-from.offset)
	n, err := f.ReadAt(data, from.offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	data = data[:bytes.LastIndexByte(data[:n], '\n')+1]
	from.offset += int64(len(data))
	return data, from, err
}
