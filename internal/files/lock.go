package files

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// WriterWait is how long a write that must not be lost waits for its lock.
const WriterWait = 10 * time.Second

// ErrLocked means that another process holds the lock.
var ErrLocked = errors.New("another process holds the lock")

// Lock takes the lock that guards path, waiting for it no longer than wait.
// The system releases it when the process dies.
//
// The lock is a separate file that stays: locking the data file, or deleting
// the lock after use, would let two processes lock different files.
func Lock(path string, wait time.Duration) (unlock func(), err error) {
	unlockName, err := lockBeside(path, wait)
	if err != nil {
		return nil, err
	}
	if _, err := os.Readlink(path); err != nil {
		return unlockName, nil //nolint:nilerr // It is not a link, so that was the real file's lock.
	}
	// Those who reach the file by other names meet at the real one. The lock
	// beside the link is kept too, because release 0.1 takes only that.
	target, err := RealPath(path)
	var unlockTarget func()
	if err == nil {
		unlockTarget, err = lockBeside(target, wait)
	}
	if err != nil {
		unlockName()
		return nil, err
	}
	return func() { unlockTarget(); unlockName() }, nil
}

// IsLocked reports whether another holds the lock that guards path. To find out, it takes the lock for a moment.
func IsLocked(path string) bool {
	unlock, err := Lock(path, 0)
	if err == nil {
		unlock()
	}
	return errors.Is(err, ErrLocked)
}

func lockBeside(path string, wait time.Duration) (unlock func(), err error) {
	if err := MakeFolder(filepath.Dir(path)); err != nil {
		return nil, err
	}
	lock := flock.New(path+".lock", flock.SetFlag(os.O_CREATE|os.O_RDONLY|nonBlocking))
	// Time spent suspended is not time spent waiting, so a long pause counts as a short one.
	const pause, longestCounted = 2 * time.Millisecond, 100 * time.Millisecond
	for {
		before := time.Now()
		switch held, err := lock.TryLock(); {
		case held:
			inheritOwner(lock.Path(), filepath.Dir(path))
			return func() { _ = lock.Unlock() }, nil
		case err != nil:
			return nil, err
		case wait <= 0:
			return nil, fmt.Errorf("%w %s", ErrLocked, lock.Path())
		}
		time.Sleep(pause)
		wait -= min(time.Since(before), longestCounted)
	}
}
