package proc

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// readSmall spares the status line the polling and the finalizer that come with an os.File.
func readSmall(path string) string {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	var buffer [512]byte
	n, _ := syscall.Read(fd, buffer[:])
	_ = syscall.Close(fd)
	return string(buffer[:max(n, 0)])
}

// boot is part of every Start, because the kernel counts a process's start from the last boot.
var boot = sync.OnceValue(func() string {
	id, _, _ := strings.Cut(readSmall("/proc/sys/kernel/random/boot_id"), "-")
	return id
})

// Find looks up a process. One that has ended is not found, even if its parent has yet to collect it.
func Find(pid int) (p Process, found bool) {
	const state, parent, tty, start = 0, 1, 4, 19 // These fields are counted from the end of the name.
	stat := readSmall("/proc/" + strconv.Itoa(pid) + "/stat")
	i := 0
	for field := range strings.FieldsSeq(stat[strings.LastIndexByte(stat, ')')+1:]) {
		switch {
		case i == state && (field == "Z" || field == "X"):
			return p, false
		case i == parent:
			p.Parent, _ = strconv.Atoi(field)
		case i == tty:
			p.TTY, _ = strconv.Atoi(field)
		case i == start:
			return Process{pid, p.Parent, boot() + "." + field, p.TTY}, true
		}
		i++
	}
	return p, false
}

// Program is the file name of the program that a process runs, or empty.
func Program(pid int) string {
	path, _ := os.Readlink("/proc/" + strconv.Itoa(pid) + "/exe")
	return filepath.Base(path)
}

// namespace differs between containers, which each have their own process ids.
func namespace() string {
	link, _ := os.Readlink("/proc/self/ns/pid")
	return strings.Trim(link, "pid:[]")
}

func bootOfRealm() string { return boot() + "-" + namespace() }
