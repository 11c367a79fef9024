//go:build unix

package proc

import "syscall"

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func lowerLimit(resource int, most uint64) error {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(resource, &limit); err != nil {
		return err
	}
	most = min(most, limit.Cur)
	return syscall.Setrlimit(resource, &syscall.Rlimit{Cur: most, Max: most})
}

// Yield makes the calling thread, or on some systems the process, give way to others.
func Yield() { _ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, 10) }

func killGroup(leader int) error { return syscall.Kill(-leader, syscall.SIGKILL) }

func groupExists(leader int) bool { return syscall.Kill(-leader, 0) == nil }

// Shell is what Claude Code runs a status line command with.
func Shell() []string { return []string{"/bin/sh", "-c"} }
