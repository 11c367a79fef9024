//go:build unix

package confine

import "syscall"

func lowerLimit(resource int, most uint64) error {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(resource, &limit); err != nil {
		return err
	}
	most = min(most, limit.Cur)
	return syscall.Setrlimit(resource, &syscall.Rlimit{Cur: most, Max: most})
}
