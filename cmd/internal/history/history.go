// Package history keeps a bounded record of how the topics changed.
package history

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

const (
	// A history is its file and the one before, each of at most maxBytes.
	maxBytes = 2 * files.MiB
	// lockWait is short, because a publish must never wait long for its record.
	lockWait = 200 * time.Millisecond
)

// An Entry is one change, or a clear if its Value is empty. Its JSON is a line of the file.
type Entry struct {
	Time  time.Time `json:"time"`
	Topic string    `json:"topic"`
	status.Status
	Scope core.Scope `json:"scope"`
	// Project is the topic's, or for a global topic the one that it was published from.
	Project   string `json:"project"`
	Publisher string `json:"publisher"`
	Repo      string `json:"repo,omitempty"`
	Channel   string `json:"channel,omitempty"`
	Window    int    `json:"window,omitempty"`
	// Overdue marks the moment at which a promised update was missed. Nobody published this entry.
	Overdue bool `json:"overdue,omitempty"`
	// Repeated marks the last of the publishes that said the same as the entry before.
	Repeated bool `json:"repeated,omitempty"`
	// Restored marks a value that Publisher put back after a clear. It is as old as it was, and has not been reported again.
	Restored bool `json:"restored,omitempty"`
	// TTL and Expect tell what became of a topic that was never heard of again.
	TTL    core.Duration `json:"ttl,omitempty"`
	Expect core.Duration `json:"expect,omitempty"`
}

// NewEntry describes a topic as it now is. For a clear, the caller empties its value.
func NewEntry(t core.Topic, project, publisher string, now time.Time) Entry {
	e := Entry{
		Time: now.UTC(), Topic: t.Name, Status: status.Of(t).WithLevel(), Scope: t.Scope(),
		Project: cmp.Or(t.Project, project), Publisher: publisher, Repo: t.Repo, Channel: t.Channel, Window: t.Window,
	}
	if e.Value != "" {
		e.TTL, e.Expect = t.TTL, core.Duration(t.Promise())
	}
	return e
}

// Changes returns the entries for a topic that has been published again or cleared. If it was overdue meanwhile,
// that comes first, and even the same value is then a change. Otherwise the same value is at most a repeat.
func Changes(before, after core.Topic, project, publisher string, now time.Time) (entries []Entry) {
	wasOverdue := before.Overdue(now) && !after.Overdue(now)
	if wasOverdue {
		entries = append(entries, WentOverdue(before, project))
	}
	if wasOverdue || IsChange(before, after) {
		entries = append(entries, NewEntry(after, project, publisher, now))
	} else if isRepeat(before, after) {
		repeat := NewEntry(after, project, publisher, now)
		repeat.Repeated = true
		entries = append(entries, repeat)
	}
	return entries
}

// PutBack describes the undoing of a topic's clear.
func PutBack(t core.Topic, project, publisher string, now time.Time) Entry {
	e := NewEntry(t, project, publisher, now)
	e.Restored = true
	return e
}

// SameMoment reports whether two entries tell of one missed promise, or of one repeat. A topic that
// is put back after a clear brings its missed promise along, which the history already has.
func SameMoment(a, b Entry) bool {
	jitter := time.Millisecond
	if a.Channel != "" {
		jitter = time.Second // A shared topic's times are worked out anew from each message.
	}
	isOneKind := a.Overdue && b.Overdue || a.Repeated && b.Repeated
	return isOneKind && a.Time.Sub(b.Time).Abs() < jitter
}

// WentOverdue describes the moment at which a topic became overdue.
func WentOverdue(t core.Topic, project string) Entry {
	e := NewEntry(t, project, "topicline", t.LastSeen().Add(t.Promise()))
	e.Level, e.Overdue = core.Error, true
	return e
}

// IsChange reports whether a topic says something other than it did. A run's updates do not count.
func IsChange(before, after core.Topic) bool {
	if after.Run.Live && !after.Seen.IsZero() {
		return false
	}
	return status.Of(before) != status.Of(after)
}

// AsTopic has enough of the topic to tell where it shows.
func (e Entry) AsTopic() core.Topic {
	t := e.On(core.Topic{Name: e.Topic, Updated: e.Time, Repo: e.Repo, Channel: e.Channel, Window: e.Window})
	if e.Scope != core.Global && e.Scope != core.Window {
		t.Project = e.Project
	}
	return t
}

// allFiles has a file for each shared channel, so that a flood there pushes out nothing local.
func allFiles(p paths.Paths) []string {
	all := []string{paths.HistoryIn(p.State)}
	windows, _ := p.WindowFolders(0)
	for _, folder := range windows {
		all = append(all, paths.HistoryIn(folder))
	}
	channels, _ := os.ReadDir(p.Shared(""))
	for _, channel := range channels {
		all = append(all, paths.HistoryIn(filepath.Join(p.Shared(""), channel.Name())))
	}
	return all
}

// Append records entries, or the latest if they would overfill a file. It does not wait for the disk.
func Append(file string, entries ...Entry) error {
	entries, err := setRepeatsAside(file, entries)
	var lines []byte
	for _, e := range entries {
		line, err := encode(e)
		if err != nil {
			return err
		}
		lines = append(lines, line...)
	}
	if extra := len(lines) - maxBytes; extra > 0 {
		_, lines, _ = bytes.Cut(lines[extra:], []byte("\n"))
	}
	if len(lines) > 0 {
		err = cmp.Or(files.AppendLines(file, lines, maxBytes, lockWait), err)
	}
	if err != nil {
		return fmt.Errorf("the history misses this change: %w", err)
	}
	return nil
}

func encode(e Entry) ([]byte, error) {
	e.Project, e.Repo = files.EscapePath(e.Project), files.EscapePath(e.Repo)
	line, err := printable.JSON(e)
	return []byte(line + "\n"), err
}

// everyHistory is allFiles with those of other configs and of windows that have gone. It goes by all of a
// history's files, because one that was erased while an error went on repeating has only its repeats.
func everyHistory(p paths.Paths) []string {
	all := []string{paths.HistoryIn(p.State)}
	for _, part := range slices.Concat(files.Glob(p.State, "shared*/*/history*"), files.Glob(p.State, "windows/*/topics/*/history*")) {
		all = append(all, paths.HistoryIn(filepath.Dir(part)))
	}
	return slices.Compact(all)
}

// Erase empties every history.
func Erase(p paths.Paths) error {
	for _, link := range everyHistory(p) {
		file, err := files.RealPath(link)
		if err != nil {
			return err
		}
		unlock, err := files.Lock(file, files.WriterWait)
		if err != nil {
			return err
		}
		err = os.RemoveAll(repeatsOf(link))
		for _, name := range []string{file + ".1", file} {
			if removeErr := os.Remove(name); !errors.Is(removeErr, fs.ErrNotExist) {
				err = errors.Join(err, removeErr)
			}
		}
		if _, notLink := os.Readlink(link); notLink == nil && err == nil {
			err = files.WriteCached(file, nil) // A broken link would stop the history for good.
		}
		unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

// parse skips lines that are damaged, and does not decode those from before since or, if a topic is named, of another.
func parse(data []byte, since time.Time, topic string) (entries []Entry) {
	for line := range bytes.Lines(data) {
		at, err := time.Parse(time.RFC3339, gjson.GetBytes(line, "time").Str)
		if err != nil || at.Before(since) || topic != "" && gjson.GetBytes(line, "topic").Str != topic {
			continue
		}
		var e Entry
		if json.Unmarshal(line, &e) == nil && e.Topic != "" {
			e.Project, e.Repo = files.UnescapePath(e.Project), files.UnescapePath(e.Repo)
			entries = append(entries, e)
		}
	}
	return entries
}

// Text is the value, or what happened in place of one.
func (e Entry) Text() string {
	switch {
	case e.Overdue:
		return e.Value + " (overdue)"
	case e.Repeated:
		return e.Value + " (last repeat)"
	case e.Restored:
		return e.Value + " (put back)"
	default:
		return cmp.Or(e.Value, "(cleared)")
	}
}
