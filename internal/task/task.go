// Package task starts the hidden jobs that the programs hand to a child process.
package task

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"github.com/topicline/topicline/internal/proc"
)

// A Name is one of the hidden entry points. cmd/topicline/tasks.go has the function for each, except those that package wasm serves.
type Name string

// The tasks.
const (
	RunModule     Name = "run-module"
	RunScript     Name = "run-script"
	CompileModule Name = "compile-module"
	LateAnswer    Name = "late-answer"
	BaseLine      Name = "base-line"
	Poll          Name = "poll"
	Git           Name = "git"
	Sync          Name = "sync"
	Watch         Name = "watcher"

	relay Name = "relay"
)

const flag = "--topicline-task"

// A Func does a task. It gets its arguments, and any bulkier input on stdin.
type Func func(args []string) error

// A Table has the tasks that a program can do.
type Table map[Name]Func

// servesItself is set in a program that has a Table.
var servesItself bool

// Dispatch does the task that this process was started for and exits, if it was started for one.
func Dispatch(table Table) {
	servesItself = true
	if len(os.Args) < 3 || os.Args[1] != flag {
		return
	}
	do := table[Name(os.Args[2])]
	if Name(os.Args[2]) == relay {
		do = startAndLeave
	}
	if do == nil {
		return
	}
	if err := do(os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	// os.Exit would first run the race detector's one-second sleep.
	syscall.Exit(0)
}

// Command prepares a task in this program if it has a Table, and else in topicline.
func Command(ctx context.Context, name Name, args ...string) (*exec.Cmd, error) {
	program, err := os.Executable()
	if !servesItself {
		program, err = proc.Sibling("topicline")
	}
	if err != nil {
		return nil, err
	}
	return exec.CommandContext(ctx, program, append([]string{flag, string(name)}, args...)...), nil
}

// Detach starts a task in the background, and discards its output.
//
// Claude Code kills a status line with all its descendants. A process escapes
// that only when its parent is gone, so this goes through a relay that exits at once.
func Detach(stdin []byte, name Name, args ...string) error {
	cmd, err := detached(relay, append([]string{string(name)}, args...))
	if err != nil {
		return err
	}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	_, _ = pipe.Write(stdin) // A task that finds its work done leaves without reading.
	pipe.Close()
	go func() { _ = cmd.Wait() }()
	return nil
}

func startAndLeave(args []string) error {
	cmd, err := detached(Name(args[0]), args[1:])
	if err != nil {
		return err
	}
	cmd.Stdin = os.Stdin
	return cmd.Start()
}

func detached(name Name, args []string) (*exec.Cmd, error) {
	cmd, err := Command(context.Background(), name, args...)
	if err == nil {
		cmd.SysProcAttr = proc.NewSession()
	}
	return cmd, err
}
