//go:build unix

package proc

import (
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// TerminalSize is that of this process's terminal, or zero if it has none.
func TerminalSize() (columns, rows int) {
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return 0, 0
	}
	defer tty.Close()
	rows, columns, _ = pty.Getsize(tty)
	return columns, rows
}

// OpenTerminal gives a detached process a terminal of a given size, which
// nobody sees, for a child that asks its own or its parent's for the width.
// It returns the attributes for a Group that shares it, if that worked.
func OpenTerminal(columns, rows int) *syscall.SysProcAttr {
	if columns == 0 {
		return NewSession()
	}
	master, tty, err := pty.Open()
	if err == nil {
		err = errors.Join(
			pty.Setsize(master, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)}),
			unix.IoctlSetInt(int(tty.Fd()), unix.TIOCSCTTY, 0),
		)
	}
	if err != nil {
		return NewSession()
	}
	// Reading also keeps both ends from being collected, which would hang up.
	go func() { _, _ = io.Copy(io.Discard, master); tty.Close() }()
	return &syscall.SysProcAttr{Setpgid: true}
}
