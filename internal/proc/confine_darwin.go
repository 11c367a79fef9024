package proc

import (
	"syscall"
	"time"
)

// macOS has no timer that kills and does not limit mapped memory, so the
// deadline rests on Confine's own timer.
func confine(time.Duration, uint64) error { return lowerLimit(syscall.RLIMIT_CORE, 0) }
