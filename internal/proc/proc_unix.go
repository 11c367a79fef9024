//go:build unix

package proc

import "syscall"

// NewSession keeps a process away from the terminal and its signals.
func NewSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func killGroup(leader int) error { return syscall.Kill(-leader, syscall.SIGKILL) }

func groupExists(leader int) bool { return syscall.Kill(-leader, 0) == nil }

// Shell is what Claude Code runs a status line command with.
func Shell() []string { return []string{"/bin/sh", "-c"} }
