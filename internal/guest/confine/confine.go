// Package confine limits the process that runs a guest.
package confine

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/topicline/topicline/internal/proc"
)

// Limits are what a confined process may use.
type Limits struct {
	Deadline time.Time
	CPU      time.Duration
	// Memory is the system's cap, where it has one. Heap is watched on every system.
	Memory, Heap uint64
}

// Apply puts limits on this process, which hold whatever becomes of its parent.
func (l Limits) Apply() error {
	left := max(time.Until(l.Deadline), time.Millisecond)
	// Compiled guest code never yields its processor, so the watch needs a
	// second one. Even so a collection can stall it: hence the system's limits.
	if runtime.GOMAXPROCS(0) != 2 {
		runtime.GOMAXPROCS(2)
	}
	debug.SetMemoryLimit(int64(l.Heap * 2 / 3))
	debug.SetMaxStack(int(l.Heap))
	time.AfterFunc(left, func() { os.Exit(proc.ExitLate) })
	go func() {
		for range time.Tick(2 * time.Millisecond) {
			l.CheckHeap()
		}
	}()
	return limit(left, l.CPU, l.Memory)
}

// CheckHeap ends this process if it is past its Heap.
func (l Limits) CheckHeap() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	if heap[0].Value.Uint64() > l.Heap {
		os.Exit(proc.ExitMemory)
	}
}
