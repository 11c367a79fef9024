//go:build unix && !darwin

package proc

import "golang.org/x/sys/unix"

const awakeClock = unix.CLOCK_MONOTONIC
