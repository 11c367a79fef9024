// Package sandbox is the confined child process in which a guest answers.
package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/guest/confine"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/task"
)

// ErrCodeUnusable makes the parent turn to the interpreter.
var ErrCodeUnusable = errors.New("has machine code that cannot be loaded")

// A Call is what a confined child is asked to run.
//
// A context cannot do a process's work here: wazero looks at it only in loops,
// so recursion runs for ever, and a module of a few bytes can exhaust memory
// while it is being decoded.
type Call struct {
	Module, SHA256 string
	// Code is empty for the interpreter.
	Code           guest.Code
	Request        []byte
	Stdout, Stderr io.Writer
}

// Task makes the child's side of a run. An error from run continues the words "formatter PATH".
func Task(run func(Call) error) task.Func {
	return func(args []string) error {
		deadline, _ := strconv.ParseInt(args[3], 10, 64)
		limits := confine.Limits{Deadline: time.Unix(0, deadline), CPU: guest.RunCPU, Memory: guest.RunMemory, Heap: guest.HeapLimit(args[0])}
		// The process is gone in a moment, so it collects only to stay under its limit.
		debug.SetGCPercent(-1)
		if err := limits.Apply(); err != nil {
			fail(fmt.Errorf("was not run, because its limits cannot be set: %w", err))
		}
		request, err := io.ReadAll(os.Stdin)
		stdout := &answerWriter{proc.Buffer{Limit: guest.MaxAnswerBytes}}
		if err == nil {
			err = run(Call{args[0], args[1], guest.Code(args[2]), request, stdout, &stderrWriter{}})
		}
		limits.CheckHeap()
		if err != nil {
			fail(err)
		}
		_, err = os.Stdout.Write(stdout.Bytes)
		return err
	}
}

func fail(err error) {
	fmt.Print(err)
	if errors.Is(err, ErrCodeUnusable) {
		os.Exit(guest.ExitCodeUnusable)
	}
	os.Exit(guest.ExitFailed)
}

// An answerWriter ends the process on overflow. A guest that is only refused
// could go on writing, or exit 0 with half an answer.
type answerWriter struct{ proc.Buffer }

func (w *answerWriter) Write(p []byte) (int, error) {
	n, err := w.Buffer.Write(p)
	if w.Overflow {
		fail(fmt.Errorf("printed more than the limit of %d MiB", guest.MaxAnswerBytes/files.MiB))
	}
	return n, err
}

// A stderrWriter passes on the first of the guest's diagnostics. It also keeps
// wazero from seeing an *os.File, on which a guest could seek or truncate.
type stderrWriter struct{ written int }

func (w *stderrWriter) Write(p []byte) (int, error) {
	if room := guest.MaxStderrBytes - w.written; room > 0 {
		n, _ := os.Stderr.Write(p[:min(len(p), room)])
		w.written += n
	}
	return len(p), nil
}
