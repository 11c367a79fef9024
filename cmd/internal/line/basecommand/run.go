package basecommand

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/refresh"
)

const (
	timeout = 20 * time.Second
	// grace is for what a command leaves running, such as a cache update of its own.
	grace          = 5 * time.Second
	maxOutputBytes = 64 << 10
)

// Refresh is the task that runs a base command for one window.
func Refresh(args []string) error {
	return refresh.Task(maxWindows, func(_ refresh.Slot, args []string) (string, func(), error) {
		columns, _ := strconv.Atoi(args[1])
		rows, _ := strconv.Atoi(args[2])
		output, finish, err := run(args[0], os.Stdin, proc.OpenTerminal(columns, rows))
		return output, func() { finish(grace) }, err
	})(args)
}

// Try runs a command once, as the host would.
func Try(command string, host hostjson.Host) error {
	_, finish, err := run(command, strings.NewReader(string(host)), proc.NewSession())
	finish(0)
	return err
}

// run returns finish, which ends whatever the command left running after waiting no longer than the time given.
func run(command string, host io.Reader, attributes *syscall.SysProcAttr) (output string, finish func(time.Duration), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	cmd := proc.ShellGroup(ctx, command)
	stdout, stderr := &proc.Buffer{Limit: maxOutputBytes}, &proc.Buffer{Limit: 300}
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = host, stdout, stderr, attributes
	cmd.Env = append(os.Environ(), variable+"="+os.Getenv(variable)+files.Key(command))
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
