package proc

import "golang.org/x/sys/unix"

// On macOS, CLOCK_MONOTONIC goes on during sleep.
const awakeClock = unix.CLOCK_UPTIME_RAW
