package confine

import (
	"errors"
	"syscall"
	"time"
)

// macOS has no timer that kills and does not limit mapped memory, so those
// two rest on Apply's own watch.
func limit(_, cpu time.Duration, _ uint64) error {
	return errors.Join(lowerLimit(syscall.RLIMIT_CORE, 0), lowerLimit(syscall.RLIMIT_CPU, uint64(cpu.Seconds())))
}
