package refresh

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// run does in this process what Start has a child do.
func run(t *testing.T, s Slot, seen Result, output string, failure error) {
	t.Helper()
	work := func(Slot, []string) (string, func(), error) {
		if !s.Running() {
			t.Error("the slot is not locked during a run")
		}
		return output, nil, failure
	}
	if err := Task(8, work)([]string{string(s), "input", version(seen)}); err != nil {
		t.Fatal(err)
	}
}

func TestLastGoodOutputOutlastsAFailure(t *testing.T) {
	s := Slot(filepath.Join(t.TempDir(), "slot"))
	run(t, s, s.Last(), "two\nrows", nil)
	run(t, s, Result{}, "from a run that was started too late", nil)
	run(t, s, s.Last(), "", errors.New("no\nluck"))
	if got := s.Last(); got.Output != "two\nrows" || got.Failure != "no luck" || s.Running() {
		t.Errorf("%+v", got)
	}
	if count, _ := s.Attempts(); count != 2 {
		t.Errorf("%d attempts", count)
	}
}

func TestDue(t *testing.T) {
	noon := time.Date(2026, 4, 17, 12, 0, 0, 0, time.UTC)
	r := Result{Input: "a", At: noon}
	for after, want := range map[time.Duration]bool{9 * time.Second: false, 10 * time.Second: true, -time.Hour: true} {
		if r.Due("a", 10*time.Second, noon.Add(after)) != want {
			t.Errorf("after %v", after)
		}
	}
	if !r.Due("b", time.Hour, noon) {
		t.Error("a new input is not due")
	}
}

func TestRunsThatStoreNothingAreReported(t *testing.T) {
	s := Slot(t.TempDir())
	for range maxLost {
		if _, err := s.countAttempt(); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Start(s.Last(), Request{}, time.Now()); err == nil || !strings.Contains(err.Error(), "disk full") {
		t.Error(err)
	}
}
