package proc

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// Find looks up a process. One that has ended is not found, even if its parent has yet to collect it.
func Find(pid int) (Process, bool) {
	const zombie = 5
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid <= 0 || info.Proc.P_stat == zombie {
		return Process{}, false
	}
	tty := max(int(info.Eproc.Tdev), 0) // It is -1 for none.
	return Process{pid, int(info.Eproc.Ppid), strconv.FormatInt(info.Proc.P_starttime.Nano(), 10), tty}, true
}

// Program is the file name of the program that a process runs, or empty.
func Program(pid int) string {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return ""
	}
	return unix.ByteSliceToString(info.Proc.P_comm[:])
}

func namespace() string { return "" }
