package fleet

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/internal/files"
)

// leaseTime is how long a watcher may be silent, as after Ctrl-Z, before another takes over.
const leaseTime = 8 * time.Second

// A lease decides which of the running servers watches.
//
// The lock hands over at once when the watcher exits or is killed, and keeps
// servers of release 0.1 waiting. A suspended watcher keeps its lock, so the
// file also names the watcher, which renews it at every look.
type lease struct {
	file, id string
	unlock   func()
}

func newLease(state string) *lease {
	return &lease{file: filepath.Join(state, "fleet-watcher"), id: fmt.Sprint(os.Getpid(), " ", time.Now().UnixNano())}
}

// hold takes or renews the lease, and reports whether this process is the watcher.
func (l *lease) hold(now time.Time) bool {
	data, _ := files.ReadStored(l.file, files.MiB)
	named, age := string(data) == l.id, files.Age(l.file, now)
	if named {
		_ = os.Chtimes(l.file, now, now)
		return true
	}
	if l.unlock != nil && age < leaseTime {
		return false // It keeps the lock, or a third server would take over in turn.
	}
	if l.unlock == nil {
		l.unlock, _ = files.Lock(l.file, 0)
	}
	// Without the file, the lock's holder is of release 0.1 or is about to write it.
	if l.unlock == nil && (age < leaseTime || data == nil) {
		return false
	}
	err := errors.Join(files.WriteCached(l.file, []byte(l.id)), os.Chtimes(l.file, now, now))
	return err == nil || l.unlock != nil
}

func (l *lease) release() {
	if data, _ := files.ReadStored(l.file, files.MiB); string(data) == l.id {
		_ = os.Chtimes(l.file, time.Time{}, time.Unix(0, 0))
	}
	if l.unlock != nil {
		l.unlock()
	}
}
