package fleet

import (
	"testing"
	"time"
)

var noon = time.Date(2026, 4, 17, 12, 0, 0, 0, time.UTC)

func TestASuspendedWatcherIsReplaced(t *testing.T) {
	state := t.TempDir()
	first, second := newLease(state), newLease(state)
	second.id += "b"
	defer first.release()
	for _, step := range []struct {
		who    *lease
		second time.Duration
		holds  bool
	}{{first, 0, true}, {second, 1, false}, {first, 5, true}, {second, 12, false}, {second, 13, true}, {first, 14, false}, {second, 15, true}} {
		if step.who.hold(noon.Add(step.second*time.Second)) != step.holds {
			t.Fatalf("at second %d", step.second)
		}
	}
	second.release()
	if !first.hold(noon.Add(16 * time.Second)) {
		t.Error("a lease that was given up is not taken at once")
	}
}
