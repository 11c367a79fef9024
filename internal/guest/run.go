package guest

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/task"
)

// An outcome is what came of running a guest once.
type outcome struct {
	answer []byte
	stderr string
	err    error
	cpu    time.Duration
	// exhausted is set if it ran out of time or memory, or crashed the child, and late if time was the cause.
	exhausted, late bool
	// codeUnusable is set if the child could not load the machine code.
	codeUnusable bool
	compiled     bool
}

// run uses a module's machine code if there is some that works, and else the interpreter.
func (j job) run(ctx context.Context, limit time.Duration) outcome {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if code := j.code(); code.ready() {
		code.touch()
		out := j.runChild(ctx, code)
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
	j.startCompiling()
	return j.runChild(ctx, "")
}

func (j job) runChild(ctx context.Context, code Code) outcome {
	name := task.RunModule
	if j.module == "" {
		name = task.RunScript
	}
	deadline, _ := ctx.Deadline()
	allowed := time.Until(deadline)
	child, err := task.Command(ctx, name, j.module, j.sha256, string(code), strconv.FormatInt(deadline.UnixNano(), 10))
	if err != nil {
		return outcome{err: j.errorf("cannot be started: %w", err)}
	}
	stdout, stderr := &proc.Buffer{Limit: MaxAnswerBytes}, &proc.Buffer{Limit: MaxStderrBytes}
	child.Stdin, child.Stdout, child.Stderr = bytes.NewReader(j.request), stdout, stderr
	err = child.Run()

	out := outcome{stderr: string(stderr.Bytes), compiled: code != "" || j.module == ""}
	if state := child.ProcessState; state != nil {
		out.cpu = state.UserTime() + state.SystemTime()
	}
	switch status := child.ProcessState.ExitCode(); {
	case status == 0:
		out.answer = stdout.Bytes
	case status == ExitFailed || status == ExitCodeUnusable:
		out.err, out.codeUnusable = j.errorf("%s%s", stdout.Bytes, quoteEnd(out.stderr)), status == ExitCodeUnusable
	case status == proc.ExitMemory:
		out.err, out.exhausted = j.errorf("ran out of memory, at the memory limit of %d MiB", HeapLimit(j.module)/files.MiB), true
	case errors.Is(ctx.Err(), context.Canceled):
		out.err = ctx.Err()
	case !time.Now().Before(deadline):
		out.err, out.exhausted, out.late = j.errorf("did not answer within %v", max(allowed, 0).Round(10*time.Millisecond)), true, true
	case child.ProcessState == nil:
		out.err = j.errorf("cannot be started: %w", err)
	case out.cpu > RunCPU*9/10:
		out.err, out.exhausted = j.errorf("did not answer within %v of CPU time", RunCPU), true
	default:
		// Go dies in many ways when it is refused memory, and the rest is its stack dump.
		out.stderr, _, _ = strings.Cut(out.stderr, "\n")
		out.exhausted = true
		out.err = j.errorf(
			"crashed its process (%w), most likely at the memory limit of %d MiB%s",
			err,
			HeapLimit(j.module)/files.MiB,
			quoteEnd(out.stderr),
		)
	}
	return out
}

// quoteEnd returns the last of a guest's stderr, where it says why it failed.
func quoteEnd(stderr string) string {
	const most = 1000
	stderr = strings.TrimSpace(stderr)
	if stderr == "" {
		return ""
	}
	return ": " + strings.ToValidUTF8(stderr[max(len(stderr)-most, 0):], "")
}
