//go:build !linux && !darwin && !windows

package proc

// Find finds nothing, because this system has no known way to tell a process from a later one with its id.
func Find(int) (Process, bool) { return Process{}, false }

// Program is empty on this system.
func Program(int) string { return "" }

func namespace() string { return "" }
