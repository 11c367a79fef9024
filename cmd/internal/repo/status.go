package repo

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/refresh"
	"github.com/topicline/topicline/internal/task"
)

const (
	// An edit changes none of git's own files, so git is asked again this often,
	// or less if that would take more than a twentieth of the time.
	statusEvery = 5 * time.Second
	restFactor  = 20
	maxSlots    = 1024
	maxHints    = 128
)

// A Status is what git last said of a worktree.
type Status struct {
	Branch                 string
	Changed, Ahead, Behind int
	// Unknown is set if git has failed.
	Unknown bool

	// refs are the branch and its upstream, and refsStamp stands for where they were.
	refs      []string
	refsStamp string
}

func (s Status) encode() string {
	return strings.Join(append([]string{fmt.Sprint(s.Changed, s.Ahead, s.Behind), s.Branch, s.refsStamp}, s.refs...), "\n")
}

func decodeStatus(text string) (s Status) {
	if lines := strings.Split(text, "\n"); len(lines) >= 3 {
		_, _ = fmt.Sscan(lines[0], &s.Changed, &s.Ahead, &s.Behind)
		s.Branch, s.refsStamp, s.refs = lines[1], lines[2], lines[3:]
	}
	return s
}

// LastStatus never waits for git, and has it run in the background if that is due.
// A change in hint, such as the count of lines that an agent has edited, makes it due.
func LastStatus(root, cache, hint string, now time.Time) (s Status, err error) {
	slot, r := refresh.Slot(filepath.Join(cache, "git-status", files.Key(root))), Find(root)
	last, input := slot.Last(), files.Key(r.stamp())
	every := max(statusEvery, restFactor*last.Took)
	// Windows share the result and have different hints, so each hint counts once.
	seen := filepath.Join(string(slot), "hints", files.Key(hint))
	if !last.At.IsZero() && files.Age(seen, now) == math.MaxInt64 && !slot.Running() {
		files.Prune(filepath.Dir(seen), maxHints)
		if files.WriteCached(seen, nil) == nil {
			every = last.Took
		}
	}
	s = decodeStatus(last.Output)
	// After a push the counts are wrong, so they are left out until git has answered again.
	if last.Failure == "" && s.refsStamp != r.refsStamp(s.refs) {
		s.Ahead, s.Behind, every = 0, 0, 0
	}
	if last.Due(input, every, now) {
		err = slot.Start(last, refresh.Request{Task: task.Git, Args: []string{root}, Input: input}, now)
	}
	if last.Failure != "" {
		return Status{Unknown: true}, fmt.Errorf("in %s, %s", root, last.Failure)
	}
	return s, err
}

// RefreshStatus is the task that runs git.
func RefreshStatus(args []string) error {
	return refresh.Task(maxSlots, func(_ refresh.Slot, args []string) (string, func(), error) {
		s, err := Ask(args[0])
		return s.encode(), nil, err
	})(args)
}

// refsStamp changes when one of the refs moves.
func (r Repo) refsStamp(refs []string) string {
	if len(refs) == 0 {
		return ""
	}
	paths := []string{filepath.Join(r.Common, "packed-refs"), filepath.Join(r.Common, "reftable", "tables.list")}
	for _, ref := range refs {
		paths = append(paths, filepath.Join(r.Common, "refs", ref))
	}
	return files.Stamps(paths...)
}
