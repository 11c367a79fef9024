// Package refresh keeps a result fresh in the background, one run at a time.
//
// A render reads the last result and never waits for the next. Each result has
// a folder of its own, in a parent that is pruned.
package refresh

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/task"
)

const (
	// lookWait is how long a run waits for its lock. A render takes that lock
	// briefly to see whether a run is going on, so giving up at once would be wrong.
	lookWait = 100 * time.Millisecond
	// After maxLost runs in a row that stored nothing, there is one in each lostPause.
	maxLost   = 2
	lostPause = 10 * time.Second
)

// A Result is the last run.
type Result struct {
	// Input stands for all that the run depended on.
	Input string
	// At is when it ended, or zero if there has been none.
	At   time.Time
	Took time.Duration
	// Failure is why it failed. Output is then the last good one, unless it left its own.
	Failure string
	Output  string

	// attempt is the count of attempts when it was stored.
	attempt int64
}

// Due reports whether there should be another run.
func (r Result) Due(input string, every time.Duration, now time.Time) bool {
	return r.At.IsZero() || r.Input != input || now.Sub(r.At).Abs() >= every
}

// A Slot is the folder that holds one result.
type Slot string

func (s Slot) resultFile() string { return filepath.Join(string(s), "result") }

// attemptsFile grows by a byte as each run starts, because a run that is killed
// or finds the disk full cannot record that it failed. It takes no space.
func (s Slot) attemptsFile() string { return filepath.Join(string(s), "attempts") }

// Last returns the stored result. Its file has a line for each field, and then the output.
func (s Slot) Last() Result {
	data, _ := files.ReadStored(s.resultFile(), files.MiB)
	fields := strings.SplitN(string(data), "\n", 6)
	if len(fields) < 6 {
		return Result{}
	}
	number := func(i int) int64 {
		n, _ := strconv.ParseInt(fields[i], 10, 64)
		return n
	}
	return Result{
		Input:   fields[0],
		At:      time.Unix(0, number(1)),
		Took:    time.Duration(number(2)),
		attempt: number(3),
		Failure: fields[4],
		Output:  fields[5],
	}
}

func (s Slot) store(r Result) error {
	return files.ReplaceCached(s.resultFile(),
		fmt.Appendf(nil, "%s\n%d\n%d\n%d\n%s\n%s", r.Input, r.At.UnixNano(), r.Took, r.attempt, r.Failure, r.Output))
}

// Attempts counts the runs that have started, and gives the time of the last.
func (s Slot) Attempts() (int64, time.Time) {
	info, err := os.Stat(s.attemptsFile())
	if err != nil {
		return 0, time.Time{}
	}
	return info.Size(), info.ModTime()
}

// Running reports whether a run is going on.
func (s Slot) Running() bool {
	_, err := os.Stat(string(s))
	return err == nil && files.IsLocked(s.resultFile())
}

// Hold keeps any run from starting until it is released. It fails with files.ErrLocked during one.
func (s Slot) Hold() (release func(), err error) { return files.Lock(s.resultFile(), lookWait) }

// A Request asks for a run.
type Request struct {
	Task  task.Name
	Args  []string
	Stdin []byte
	// Input is one line, such as a files.Key, and becomes the result's.
	Input string
	// NeedsNoRoom is for a run that is of use even if the disk is too full for its result.
	NeedsNoRoom bool
}

// Start begins a run in a detached process, unless one is going on or has
// ended since last was read. An error means that the result cannot be kept fresh.
func (s Slot) Start(last Result, r Request, now time.Time) error {
	if s.Running() {
		return nil
	}
	err := files.CheckWritable(string(s))
	if err != nil && r.NeedsNoRoom {
		err = files.WriteCached(filepath.Join(string(s), "probe"), nil) // Its lock and its count of attempts are empty files too.
	}
	if err != nil {
		return err
	}
	var lost error
	if count, at := s.Attempts(); count-s.Last().attempt >= maxLost {
		lost = fmt.Errorf("its last runs stored nothing in %s; is the disk full?", s)
		if now.Sub(at).Abs() < lostPause {
			return lost
		}
	}
	return cmp.Or(task.Detach(r.Stdin, r.Task, append([]string{string(s), r.Input, version(last)}, r.Args...)...), lost)
}

func version(r Result) string { return strconv.FormatInt(r.At.UnixNano(), 10) }

// Work is what a run does. After, if not nil, is called once the result is
// stored, while the next run still has to wait.
type Work func(s Slot, args []string) (output string, after func(), err error)

// Task makes the task that Start starts. The slot's parent keeps at most the given number of slots.
func Task(most int, work Work) task.Func {
	return func(args []string) error {
		s, input, seen := Slot(args[0]), args[1], args[2]
		unlock, err := s.Hold()
		if err != nil {
			return err
		}
		defer unlock()
		last := s.Last()
		if version(last) != seen {
			return nil // Another run got there first.
		}
		files.Prune(filepath.Dir(string(s)), most)
		next, start := Result{Input: input}, time.Now()
		if next.attempt, err = s.countAttempt(); err != nil {
			return err
		}
		output, after, err := work(s, args[3:])
		if after != nil {
			defer after()
		}
		next.Output, next.At, next.Took = output, time.Now(), time.Since(start)
		if err != nil {
			next.Failure, next.Output = strings.Join(strings.Fields(err.Error()), " "), cmp.Or(output, last.Output)
		}
		return s.store(next)
	}
}

func (s Slot) countAttempt() (int64, error) {
	f, info, err := files.Open(s.attemptsFile(), os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return 0, err
	}
	return info.Size() + 1, errors.Join(f.Truncate(info.Size()+1), f.Close())
}
