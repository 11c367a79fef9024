//go:build unix

package proc

import (
	"time"

	"golang.org/x/sys/unix"
)

// LastInput is when a process last read something from a TTY, or up to eight seconds earlier. It is zero if that is not known.
func LastInput(tty int) time.Time {
	var info unix.Stat_t
	if unix.Stat(TTYPath(tty), &info) != nil {
		return time.Time{}
	}
	return time.Unix(info.Atim.Unix())
}
