//go:build unix

package proc

import (
	"errors"
	"syscall"
)

// NewSession keeps a process away from the terminal and its signals.
func NewSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func killGroup(leader int) error { return syscall.Kill(-leader, syscall.SIGKILL) }

func groupExists(leader int) bool { return syscall.Kill(-leader, 0) == nil }

// Shell is what Claude Code runs a status line command with.
func Shell() []string { return []string{"/bin/sh", "-c"} }

// Exists reports cheaply whether some process has an id.
func Exists(pid int) bool { return pid > 0 && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
