package backoff

import (
	"context"
	"fmt"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/topicline/topicline/internal/test"
)

func TestThePauseDoublesUpToTheLongest(t *testing.T) {
	for failures, seconds := range map[int]time.Duration{-1: 0, 0: 0, 1: 1, 2: 2, 3: 4, 4: 8, 5: 10, math.MaxInt: 10} {
		test.Equal(t, fmt.Sprint("the pause after ", failures), Pause(failures, time.Second, 10*time.Second), seconds*time.Second)
	}
}

func TestSleepEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		test.Equal(t, "the outcome of a short sleep", Sleep(ctx, time.Second), true)
		test.Equal(t, "the outcome of a long sleep", Sleep(ctx, time.Hour), false)
		test.Equal(t, "the time slept", time.Since(start), 3*time.Second)
	})
}
