package proc

import (
	"os"
	"syscall"
)

// Signals are those that a wrapper outlives, to see its command end.
var Signals = []os.Signal{os.Interrupt, syscall.SIGTERM}

// FromKeyboard is always true: a console sends its events to all its processes.
func FromKeyboard(os.Signal) bool { return true }
