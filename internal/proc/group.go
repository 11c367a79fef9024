// Package proc runs other processes under limits.
package proc

import (
	"context"
	"os/exec"
	"time"
)

// Group is exec.CommandContext for a program that may start others: when ctx
// ends they are all killed, and none can hold up Wait by keeping a pipe open.
func Group(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = NewSession()
	cmd.Cancel = func() error { return killGroup(cmd.Process.Pid) }
	cmd.WaitDelay = 200 * time.Millisecond
	return cmd
}

// ShellGroup is a Group for a command line, run by Shell.
func ShellGroup(ctx context.Context, command string) *exec.Cmd {
	shell := Shell()
	return Group(ctx, shell[0], append(shell[1:], command)...)
}

// Run runs a Group, and goes by how its leader ended: a background job that
// holds a pipe open is no failure.
func Run(cmd *exec.Cmd) error {
	if err := cmd.Run(); cmd.ProcessState == nil || !cmd.ProcessState.Success() {
		return err
	}
	return nil
}

// EndGroup kills what is left of a Group that has been run, once wait has passed.
func EndGroup(cmd *exec.Cmd, wait time.Duration) {
	for deadline := time.Now().Add(wait); cmd.Process != nil && groupExists(cmd.Process.Pid); time.Sleep(50 * time.Millisecond) {
		if !time.Now().Before(deadline) {
			_ = killGroup(cmd.Process.Pid)
			return
		}
	}
}
