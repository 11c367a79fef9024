package proc

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var unbiasedInterruptTime = windows.NewLazySystemDLL("kernel32.dll").NewProc("QueryUnbiasedInterruptTime")

// Awake is how long the machine has been awake since it started. All processes agree on it, and setting the clock does not change it.
func Awake() time.Duration {
	var ticks uint64
	_, _, _ = unbiasedInterruptTime.Call(uintptr(unsafe.Pointer(&ticks))) // It fails only for a nil pointer.
	return time.Duration(ticks) * 100 * time.Nanosecond
}
