package proc

import "syscall"

// TerminalSize is zero, because a detached process cannot be given a console of that size.
func TerminalSize() (columns, rows int) { return 0, 0 }

// OpenTerminal returns the attributes of a Group without one.
func OpenTerminal(_, _ int) *syscall.SysProcAttr { return NewSession() }
