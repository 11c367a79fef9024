package guest

import (
	"time"

	"github.com/topicline/topicline/internal/files"
)

// The limits of the sandbox.
const (
	MaxModuleBytes = 32 * files.MiB
	// Memory is a module's linear memory, and a script's heap.
	Memory = 64 * files.MiB

	MaxScriptBytes = files.MiB
	MaxAnswerBytes = files.MiB
	MaxStderrBytes = 64 << 10

	// A context can shorten RunTime. RunMemory is for the whole process: a
	// module's tables, and decoding it, are outside Memory.
	RunTime   = 2 * time.Second
	RunMemory = 320 * files.MiB
	// A check, and a late answer in the background, get lateTime, because a busy
	// machine may give them little of a core. RunCPU still ends an endless loop soon.
	lateTime = time.Minute
	RunCPU   = 3 * time.Second
)

// With these statuses a child's stdout is its reason, and not an answer.
const (
	ExitFailed       = 10
	ExitCodeUnusable = 11
)

// HeapLimit is what the child that runs a module, or a script if that is empty, may hold.
func HeapLimit(module string) uint64 {
	if module == "" {
		return Memory
	}
	return RunMemory
}
