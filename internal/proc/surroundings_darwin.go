package proc

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// Environment returns the variables that a process started with, as NAME=value, or nothing if they cannot be read.
func Environment(pid int) []string {
	// The block has the number of arguments, the program's path, the arguments and then the variables.
	block, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(block) < 4 {
		return nil
	}
	words := strings.FieldsFunc(string(block[4:]), func(r rune) bool { return r == 0 })
	return slices.Clip(words[min(1+int(binary.NativeEndian.Uint32(block)), len(words)):])
}

// TTYPath is the path of a process's TTY, or empty if it has none.
func TTYPath(tty int) string {
	if tty == 0 {
		return ""
	}
	return fmt.Sprintf("/dev/ttys%03d", unix.Minor(uint64(tty)))
}

// All returns the processes that are running.
func All() (all []Process) {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, info := range infos {
		if p, found := Find(int(info.Proc.P_pid)); found {
			all = append(all, p)
		}
	}
	return all
}
