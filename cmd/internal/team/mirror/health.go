package mirror

import (
	"errors"
	"os"
	"time"

	"github.com/topicline/topicline/internal/files"
)

// BeatEvery is how often a sync confirms that its mirror is right.
const BeatEvery = 2 * time.Second

const (
	// After lateAfter without a beat the sync may be gone, and after outOfDateAfter the line says so.
	lateAfter      = 2 * BeatEvery
	outOfDateAfter = 10 * BeatEvery
)

func (m Mirror) silence(now time.Time) time.Duration { return files.Age(m.path("beat"), now) }

// Current reports whether a sync has just confirmed the mirror.
func (m Mirror) Current(now time.Time) bool { return m.silence(now) < lateAfter }

// OutOfDate reports whether the mirror may have missed changes.
func (m Mirror) OutOfDate(now time.Time) bool { return m.silence(now) >= outOfDateAfter }

// Beat notes that the mirror is right, and that a sync keeps it so.
func (m Mirror) Beat() error { return m.beat(time.Now()) }

// Copied notes that the mirror is right for now. It is not Current by that, so the next reader starts a sync.
func (m Mirror) Copied() error {
	if m.Current(time.Now()) {
		return nil
	}
	return m.beat(time.Now().Add(-lateAfter))
}

func (m Mirror) beat(at time.Time) error {
	_ = os.Remove(m.path("trouble"))
	return files.Touch(m.path("beat"), at)
}

// Fail notes that the server cannot be used. The reason is kept only if it will not pass by itself.
func (m Mirror) Fail(lasting error) error {
	_ = os.Remove(m.path("beat"))
	text := ""
	if lasting != nil {
		text = lasting.Error()
	}
	return files.WriteCached(m.path("trouble"), []byte(text))
}

// FailedSince reports whether the last try to reach the server failed, and was after a given time.
func (m Mirror) FailedSince(after time.Time) bool {
	info, err := os.Stat(m.path("trouble"))
	return err == nil && info.ModTime().After(after)
}

// LastingTrouble returns the reason that Fail kept.
func (m Mirror) LastingTrouble() error { return m.reason("trouble") }

// NoteRefusal keeps the reason for which the server did not take an item. With nil, it forgets the reason.
func (m Mirror) NoteRefusal(reason error) {
	if reason == nil {
		_ = os.Remove(m.path("refusal"))
	} else {
		_ = files.WriteCached(m.path("refusal"), []byte(reason.Error()))
	}
}

// Refusal returns the reason that NoteRefusal kept.
func (m Mirror) Refusal() error { return m.reason("refusal") }

func (m Mirror) reason(name string) error {
	if text, _ := files.ReadStored(m.path(name), files.MiB); len(text) > 0 {
		return errors.New(string(text))
	}
	return nil
}
