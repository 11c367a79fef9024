package files

import (
	"context"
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
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	held, err := lock.TryLock()
	if err == nil && !held && wait > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), wait)
		defer cancel()
		held, err = lock.TryLockContext(ctx, 2*time.Millisecond)
	}
	switch {
	case held:
		return func() { _ = lock.Unlock() }, nil
	case err == nil || errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("%w %s", ErrLocked, lock.Path())
	default:
		return nil, err
	}
}
