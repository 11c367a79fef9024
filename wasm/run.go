package wasm

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/topicline/topicline/internal/proc"
)

// An outcome is what came of running a module once.
type outcome struct {
	answer []byte
	stderr string
	err    error
	// exhausted is set if it ran out of time or memory, or crashed the child.
	exhausted bool
	// codeUnusable is set if the child could not load the machine code.
	codeUnusable bool
	compiled     bool
}

// run uses machine code if there is some that works, and else the interpreter.
func (f Formatter) run(ctx context.Context, moduleKey string, request []byte) outcome {
	ctx, cancel := context.WithTimeout(ctx, runTime)
	defer cancel()
	code := f.code(moduleKey)
	if code.ready() {
		code.touch()
		out := f.runChild(ctx, code, request)
		// Damaged code can fail in any way, so every failure has it checked.
		switch {
		case out.err != nil && code.damaged():
			code.discard()
		case out.codeUnusable:
			code.retire()
		default:
			return out
		}
	}
	f.startCompiling(code)
	return f.runChild(ctx, "", request)
}

func (f Formatter) runChild(ctx context.Context, code codeCache, request []byte) outcome {
	self, err := os.Executable()
	if err != nil {
		return outcome{err: f.errorf("cannot be started: %w", err)}
	}
	deadline, _ := ctx.Deadline()
	allowed := time.Until(deadline)
	stdout, stderr := &proc.Buffer{Limit: maxAnswerBytes}, &proc.Buffer{Limit: maxStderrBytes}
	child := exec.CommandContext(ctx, self, job{runFlag, f.Module, f.SHA256, code, deadline}.args()...)
	child.Stdin, child.Stdout, child.Stderr = bytes.NewReader(request), stdout, stderr
	err = child.Run()

	out := outcome{stderr: string(stderr.Bytes), compiled: code != ""}
	switch status := child.ProcessState.ExitCode(); {
	case status == 0:
		out.answer = stdout.Bytes
	case status == exitFailed || status == exitCodeUnusable:
		out.err, out.codeUnusable = f.errorf("%s%s", stdout.Bytes, quoteEnd(out.stderr)), status == exitCodeUnusable
	case errors.Is(ctx.Err(), context.Canceled):
		out.err = ctx.Err()
	case !time.Now().Before(deadline):
		out.err, out.exhausted = f.errorf("did not answer within %v", max(allowed, 0).Round(10*time.Millisecond)), true
	case child.ProcessState == nil:
		out.err = f.errorf("cannot be started: %w", err)
	default:
		// Go dies in many ways when it is refused memory, and the rest is its stack dump.
		out.stderr, _, _ = strings.Cut(out.stderr, "\n")
		out.exhausted = true
		out.err = f.errorf("crashed its process (%w), most likely at the memory limit of %d MiB%s", err, runMemory>>20, quoteEnd(out.stderr))
	}
	return out
}

// quoteEnd returns the last of a guest's stderr, where it says why it failed.
func quoteEnd(stderr string) string {
	const most = 1000
	if stderr = strings.TrimSpace(stderr); stderr == "" {
		return ""
	}
	return ": " + strings.ToValidUTF8(stderr[max(len(stderr)-most, 0):], "")
}
