// Package bigstack grows the main goroutine's stack once, for the program that imports it.
//
// Go doubles a stack whenever it runs out, and each time reads the tables of
// every function on it, which faults in pages from all over the program's file.
// This package imports nothing, so it is initialised early, on an almost empty stack.
package bigstack

func init() { grow(false) }

// grow has a large frame, which it never touches.
//
//go:noinline
func grow(touch bool) {
	if touch {
		var frame [24 << 10]byte
		keep(frame[:])
	}
}

//go:noinline
func keep([]byte) {}
