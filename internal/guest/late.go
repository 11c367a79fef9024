package guest

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/refresh"
	"github.com/topicline/topicline/internal/task"
)

const (
	// lateGrace is how long every frame may be late before that counts as a fault.
	lateGrace = 10 * time.Second
	// lateGap ends a series of late frames.
	lateGap      = 4 * time.Second
	maxLateSlots = 32

	// A project's script that takes more CPU time than costlyRun rests for restFactor times as long.
	costlyRun  = 100 * time.Millisecond
	restFactor = 10
)

func (j job) lateSlot() refresh.Slot {
	return refresh.Slot(filepath.Join(j.cacheDir, "late", j.settingsKey))
}

func (j job) finishLater(now time.Time) error {
	slot := j.lateSlot()
	return slot.Start(slot.Last(), refresh.Request{
		Task: task.LateAnswer, Args: []string{j.name, j.module, j.sha256, j.cacheDir, j.moduleKey, j.settingsKey, j.key}, Stdin: j.request,
	}, now)
}

// FinishLate is the task that gives a late answer more time, and keeps it for the next render.
func FinishLate(args []string) error {
	return refresh.Task(maxLateSlots, func(_ refresh.Slot, a []string) (_ string, _ func(), err error) {
		j := job{name: a[0], module: a[1], sha256: a[2], cacheDir: a[3], moduleKey: a[4], settingsKey: a[5], key: a[6]}
		if j.request, err = io.ReadAll(os.Stdin); err == nil {
			_, err = j.keep(j.run(context.Background(), lateTime), true)
		}
		return "", nil, err
	})(args)
}

// late returns ErrLate, until the frames have been late for lateGrace.
func (j job) late(now time.Time) error {
	answers, key := j.answers(), j.settingsKey+".late"
	since := answers.getTime(key)
	if files.Age(answers.file(key), now) > lateGap {
		since = now
	}
	answers.putTime(key, since)
	if now.Sub(since) > lateGrace {
		return j.errorf("has been late for every frame for %v", now.Sub(since).Round(time.Second))
	}
	return ErrLate
}

func (j job) resting(now time.Time) bool {
	left := j.answers().getTime(j.settingsKey + ".rest").Sub(now)
	return left > 0 && left <= restFactor*RunCPU
}

// keep remembers an outcome, and returns its answer. With backOff, a formatter
// that goes on using up its limits is run less and less often.
func (j job) keep(out outcome, backOff bool) ([]byte, error) {
	answers := j.answers()
	if backOff && j.module == "" && !out.exhausted && out.cpu > costlyRun {
		answers.putTime(j.settingsKey+".rest", time.Now().Add(restFactor*out.cpu))
	}
	if out.err == nil {
		out.answer, out.err = j.conform(out.answer, nil)
	}
	if out.exhausted {
		// Trying this again for every new frame would burn a core.
		count := 1
		if backOff {
			count += answers.failure(j.settingsKey).count
		}
		answers.putFailure(j.settingsKey, count, out.err)
		return nil, out.err
	}
	answers.forgetFailure(j.settingsKey)
	if out.err != nil {
		answers.putFailure(j.key, 1, out.err)
		return nil, out.err
	}
	answers.put(j.key, out.answer)
	return out.answer, nil
}
