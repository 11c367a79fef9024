package base

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/render"
)

const (
	timeout = 20 * time.Second
	// grace is for what a command leaves running, such as a cache update of its own.
	grace          = 5 * time.Second
	maxOutputBytes = 64 << 10
)

// Refresh runs a base command for one window and keeps its output. Its four
// arguments come from Start.
func Refresh(args []string, host io.Reader) error {
	file, command, input, seen := args[0], args[1], args[2], args[3]
	// The wait is for a render that is only looking.
	unlock, err := files.Lock(file, 100*time.Millisecond)
	if err != nil {
		return err
	}
	defer unlock()
	last := readResult(file)
	if last.at != seen {
		return nil // another refresh got there first
	}
	files.Prune(filepath.Dir(filepath.Dir(file)), maxWindows)

	at := time.Now()
	output, finish, err := Run(command, host)
	defer finish(grace)
	next := result{input: input, output: output}
	if err != nil {
		next.failure, next.output, at = render.Clean(err.Error()), cmp.Or(output, last.output), time.Now()
	}
	next.at = strconv.FormatInt(at.UnixNano(), 10)
	return next.write(file)
}

// Run runs a command as the host would. finish ends whatever the command left
// running, after waiting for it no longer than the time given.
func Run(command string, host io.Reader) (output string, finish func(time.Duration), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	shell := proc.Shell()
	cmd := proc.Group(ctx, shell[0], append(shell[1:], command)...)
	stdout, stderr := &proc.Buffer{Limit: maxOutputBytes}, &proc.Buffer{Limit: 300}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = host, stdout, stderr
	switch err = proc.Run(cmd); {
	case ctx.Err() != nil:
		err = fmt.Errorf("the base command did not finish within %v", timeout)
	case stdout.Overflow:
		stdout.Bytes, err = nil, errors.New("the base command printed more than the limit of 64 KiB")
	case err != nil:
		err = fmt.Errorf("the base command failed (%w) %s", err, stderr.Bytes)
	}
	return string(stdout.Bytes), func(wait time.Duration) { proc.EndGroup(cmd, wait) }, err
}
