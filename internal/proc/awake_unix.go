//go:build unix

package proc

import (
	"time"

	"golang.org/x/sys/unix"
)

// Awake is how long the machine has been awake since it started. All processes agree on it, and setting the clock does not change it.
func Awake() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(awakeClock, &now) // It fails only for a clock that the system lacks.
	return time.Duration(now.Nano())
}
