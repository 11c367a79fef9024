package confine

import (
	"errors"
	"fmt"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func limit(left, cpu time.Duration, memory uint64) error {
	// The caps come on top of what is mapped already: Go reserves over a
	// gigabyte of addresses as it starts, and the race detector far more.
	var allPages, dataPages, skipped uint64
	statm, err := os.ReadFile("/proc/self/statm")
	if err == nil {
		_, err = fmt.Sscan(string(statm), &allPages, &skipped, &skipped, &skipped, &skipped, &dataPages)
	}
	// RLIMIT_DATA alone lets one allocation of any size through, because Go
	// reserves addresses first and the kernel counts only a mapping's growth.
	const reservedAhead = 128 << 20
	page := uint64(os.Getpagesize())
	return errors.Join(err, killAfter(left), lowerLimit(unix.RLIMIT_CORE, 0), lowerLimit(unix.RLIMIT_CPU, uint64(cpu.Seconds())),
		lowerLimit(unix.RLIMIT_DATA, dataPages*page+memory), lowerLimit(unix.RLIMIT_AS, allPages*page+memory+reservedAhead))
}

// killAfter asks the kernel for a SIGKILL. alarm(2) would not do, because the
// Go runtime ignores SIGALRM.
func killAfter(left time.Duration) error {
	event := struct { // struct sigevent, which notifies by signal when zero
		_      uintptr
		signal int32
		_      [15]int32
	}{signal: int32(unix.SIGKILL)}
	var timer int32
	_, _, errno := unix.Syscall(unix.SYS_TIMER_CREATE, unix.CLOCK_MONOTONIC, uintptr(unsafe.Pointer(&event)), uintptr(unsafe.Pointer(&timer)))
	if errno == 0 {
		when := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(left))}
		_, _, errno = unix.Syscall6(unix.SYS_TIMER_SETTIME, uintptr(timer), 0, uintptr(unsafe.Pointer(&when)), 0, 0, 0)
	}
	if errno != 0 {
		return os.NewSyscallError("timer", errno)
	}
	return nil
}
