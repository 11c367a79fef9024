package guest

import (
	"errors"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

func TestCompilingIsTriedThreeTimesThenHourly(t *testing.T) {
	code := Code(t.TempDir())
	for attempts, want := range []bool{true, true, true, false} {
		if err := files.WriteCached(string(code)+"/attempts", make([]byte, attempts)); err != nil || code.shouldCompile(time.Now()) != want {
			t.Errorf("after %d attempts: %v", attempts, err)
		}
	}
	if code.shouldCompile(time.Now().Add(59*time.Minute)) || !code.shouldCompile(time.Now().Add(61*time.Minute)) {
		t.Error("the pause is not an hour")
	}
}

func TestAFormatterThatUsesUpItsLimitsBacksOff(t *testing.T) {
	j := job{cacheDir: t.TempDir(), settingsKey: "settings", key: "frame"}
	for _, pause := range []time.Duration{3, 12, 48, 192, 300, 300} {
		_, _ = j.keep(outcome{err: io.EOF, exhausted: true}, true)
		if f := j.answers().failure("settings"); !f.holds(f.at.Add(pause*time.Second-1)) || f.holds(f.at.Add(pause*time.Second)) {
			t.Errorf("the pause is not %d s", pause)
		}
	}
	if _, err := j.keep(outcome{answer: []byte("{}"), cpu: time.Second}, true); err != nil || j.answers().failure("settings").count != 0 {
		t.Errorf("an answer does not end the backing off: %v", err)
	}
	if !j.resting(time.Now()) || j.resting(time.Now().Add(11*time.Second)) {
		t.Error("a costly script does not rest for ten times as long")
	}
}

func TestOnlyStayingLateIsAFault(t *testing.T) {
	j, now := job{cacheDir: t.TempDir(), settingsKey: "settings"}, time.Now()
	if err := j.late(now); !errors.Is(err, ErrLate) {
		t.Error(err)
	}
	j.answers().putTime("settings.late", now.Add(-lateGrace-time.Second))
	if err := j.late(now); errors.Is(err, ErrLate) {
		t.Error("it stays unmarked")
	}
	if err := j.late(now.Add(time.Minute)); !errors.Is(err, ErrLate) {
		t.Errorf("after a gap: %v", err)
	}
}

func TestTheEdgesOfEachPause(t *testing.T) {
	j := job{cacheDir: t.TempDir(), settingsKey: "settings"}
	j.answers().putTime("settings.rest", test.Noon)
	for before, want := range map[time.Duration]bool{0: false, 1: true, restFactor * RunCPU: true, restFactor*RunCPU + 1: false} {
		test.Equal(t, fmt.Sprint("resting, ", before, " before its end"), j.resting(test.Noon.Add(-before)), want)
	}
	test.Equal(t, "whether no failure holds", failure{at: test.Noon}.holds(test.Noon), false)

	now := time.Now()
	j.answers().putTime("settings.late", now.Add(-lateGrace))
	test.Check(files.Touch(j.answers().file("settings.late"), now))
	test.Equal(t, "at the end of the grace", j.late(now), ErrLate)

	code := Code(t.TempDir())
	test.Write(string(code)+"/attempts", "xxx")
	test.Check(files.Touch(string(code)+"/attempts", test.Noon))
	test.Equal(t, "compiling after exactly the pause", code.shouldCompile(test.Noon.Add(attemptPause)), true)
}
