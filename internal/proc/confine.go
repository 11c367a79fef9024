package proc

import (
	"os"
	"runtime"
	"time"
)

// Confine ends this process at the deadline and caps the memory that it may
// still take, as far as the system can enforce either. Both hold whatever
// becomes of the parent.
func Confine(deadline time.Time, memory uint64) error {
	left := max(time.Until(deadline), time.Millisecond)
	// Compiled guest code never yields its processor, so the timer needs a
	// second one. Even so a collection can stall it: hence the system's limits.
	runtime.GOMAXPROCS(2)
	time.AfterFunc(left, func() { os.Exit(124) })
	return confine(left, memory)
}
