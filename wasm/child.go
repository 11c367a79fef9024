package wasm

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"

	"github.com/topicline/topicline/internal/proc"
)

const (
	runFlag     = "--topicline-wasm-run"
	compileFlag = "--topicline-wasm-compile"

	// With these statuses a child's stdout is its reason, and not an answer.
	exitFailed       = 10
	exitCodeUnusable = 11
)

var errCodeUnusable = errors.New("has machine code that cannot be loaded")

// A job is what a child process is asked to do.
//
// A context cannot do a process's work here: wazero looks at it only in loops,
// so recursion runs for ever, and a module of a few bytes can exhaust memory
// while it is being decoded.
type job struct {
	flag, module, sha256 string
	// code is empty for the interpreter.
	code     codeCache
	deadline time.Time
}

func (j job) args() []string {
	return []string{j.flag, j.module, j.sha256, string(j.code), strconv.FormatInt(j.deadline.UnixNano(), 10)}
}

func init() {
	if len(os.Args) != 6 || os.Args[1] != runFlag && os.Args[1] != compileFlag {
		return
	}
	deadline, _ := strconv.ParseInt(os.Args[5], 10, 64)
	exit(job{os.Args[1], os.Args[2], os.Args[3], codeCache(os.Args[4]), time.Unix(0, deadline)}.do())
}

func (j job) do() error {
	work, memory := j.answer, uint64(runMemory)
	if j.flag == compileFlag {
		work, memory = j.compile, compileMemory
	} else {
		// The process is gone in a moment, so collect only to stay under the cap.
		debug.SetGCPercent(-1)
	}
	debug.SetMemoryLimit(int64(memory * 3 / 4))
	if err := proc.Confine(j.deadline, memory); err != nil {
		return fmt.Errorf("was not run, because its limits cannot be set: %w", err)
	}
	return work()
}

// exit skips what os.Exit would run first, such as the race detector's one-second sleep.
func exit(err error) {
	if err == nil {
		syscall.Exit(0)
	}
	fmt.Print(err)
	if errors.Is(err, errCodeUnusable) {
		syscall.Exit(exitCodeUnusable)
	}
	syscall.Exit(exitFailed)
}
