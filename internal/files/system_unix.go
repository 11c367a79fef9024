//go:build unix

package files

import (
	"os"
	"syscall"
)

const nonBlocking = syscall.O_NONBLOCK

// inheritOwner gives path the owner of another file, so that what root writes
// into a user's home does not lock that user out.
func inheritOwner(path, from string) {
	if os.Geteuid() != 0 {
		return
	}
	if info, err := os.Stat(from); err == nil {
		if owner := info.Sys().(*syscall.Stat_t); owner.Uid != 0 {
			_ = os.Lchown(path, int(owner.Uid), int(owner.Gid))
		}
	}
}

// syncFolder makes a rename outlast a power cut, on the file systems that can.
func syncFolder(dir string) {
	if f, err := os.Open(dir); err == nil {
		_ = f.Sync()
		f.Close()
	}
}
