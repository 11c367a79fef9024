package proc

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Environment returns the variables that a process started with, as NAME=value, or nothing if they cannot be read.
func Environment(pid int) []string {
	block, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return strings.FieldsFunc(string(block), func(r rune) bool { return r == 0 })
}

// TTYPath is the path of a process's TTY, or empty if that is neither a pseudo-terminal nor a console.
func TTYPath(tty int) string {
	const console, pseudo = 4, 136
	number := strconv.Itoa(int(unix.Minor(uint64(tty))))
	switch unix.Major(uint64(tty)) {
	case console:
		return "/dev/tty" + number
	case pseudo:
		return "/dev/pts/" + number
	}
	return ""
}

// All returns the processes that are running.
func All() (all []Process) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		if p, found := Find(pid); found {
			all = append(all, p)
		}
	}
	return all
}
