// Package backoff says how long to wait before another try.
package backoff

import (
	"context"
	"time"
)

// Pause is the wait after some failures in a row. It is first after one, and doubles with each further one up to longest.
// It keeps no state, so a count on disk gives every process the same answer.
func Pause(failures int, first, longest time.Duration) time.Duration {
	if failures < 1 {
		return 0
	}
	pause := first
	for ; failures > 1 && pause < longest; failures-- {
		pause *= 2
	}
	return min(pause, longest)
}

// Sleep waits for a pause to pass. It returns false, at once, if ctx ends first.
func Sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
	return ctx.Err() == nil
}
