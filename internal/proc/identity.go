package proc

import (
	"encoding/hex"
	"os"
	"runtime"
	"sync"
)

// A Process is one that is running.
type Process struct {
	PID, Parent int
	// Start tells it from every other process that has had its id, or will have it.
	Start string
	// TTY is the device number of its controlling terminal, or zero.
	TTY int
}

// maxAncestors bounds a walk that a reused id could send round in a circle.
const maxAncestors = 64

// Ancestors returns the process with an id, its parent, and so on.
func Ancestors(pid int) (all []Process) {
	for p, found := Find(pid); found && len(all) < maxAncestors; p, found = Find(p.Parent) {
		all = append(all, p)
	}
	return all
}

// Parent is os.Getppid, but zero on Windows once that id belongs to another process.
func Parent() int {
	if runtime.GOOS != "windows" {
		return os.Getppid()
	}
	self, _ := Find(os.Getpid())
	return self.Parent
}

// IsRunning reports whether the process that had an id and a Start still runs.
func IsRunning(pid int, start string) bool {
	p, found := Find(pid)
	return found && p.Start == start
}

// Realm names the set of process ids that this process sees. Another machine or a
// container that shares the home folder has another. It is fit to be a file's name.
var Realm = sync.OnceValue(func() string {
	if runtime.GOOS == "darwin" {
		return "local" // There the host name changes with the network.
	}
	host, _ := os.Hostname()
	return hex.EncodeToString([]byte(host[:min(len(host), 64)])) + "-" + namespace()
})

// Boot names the same set of process ids as Realm, until the machine stops and whatever it is called. Only Linux has it.
var Boot = sync.OnceValue(bootOfRealm)
