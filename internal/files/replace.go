package files

import (
	"cmp"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// Replace gives path new contents in one step, so a reader sees the old or the
// new, and neither a kill nor a power cut loses both. A symlink stays one, and
// an existing file keeps its mode and owner; a new one is private.
//
// The caller holds a lock. That allows one fixed temporary name, so what a
// killed writer leaves behind is reused by the next.
func Replace(path string, data []byte) error { return replace(path, data, true) }

// ReplaceCached is Replace for what can be made again, so it does not wait for the disk.
func ReplaceCached(path string, data []byte) error { return replace(path, data, false) }

func replace(path string, data []byte, durable bool) error {
	path, err := RealPath(path)
	if err != nil {
		return err
	}
	if err := MakeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	temp := path + ".topicline.tmp"
	if err = writeLike(temp, path, data, durable); err == nil {
		err = Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	} else if durable {
		syncFolder(filepath.Dir(path))
	}
	return err
}

// writeLike writes a new file with the mode and owner of model, if that exists.
func writeLike(path, model string, data []byte, durable bool) error {
	_ = os.Remove(path) // What a killed writer left may be read-only, or another user's.
	f, _, err := Open(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if info, statErr := os.Stat(model); err == nil && statErr == nil {
		inheritOwner(path, model)
		err = f.Chmod(info.Mode().Perm())
	}
	if err == nil && durable {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// Rename is os.Rename, and waits out a reader on Windows.
func Rename(from, to string) error {
	return retryWhileShared(func() error { return os.Rename(from, to) })
}

// WriteCached writes a file in place, with its folder. Its readers must expect
// to see half of it, and in return its writers need no lock.
func WriteCached(path string, data []byte) error {
	if err := MakeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	f, _, err := Open(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

// Age is how long ago a file was last written, or for ever if it is missing.
func Age(path string, now time.Time) time.Duration {
	info, err := os.Stat(path)
	if err != nil {
		return math.MaxInt64
	}
	return now.Sub(info.ModTime()).Abs()
}

// CheckWritable writes a few bytes into a folder, which it makes if need be.
// An empty file would fit on a full disk.
func CheckWritable(dir string) error {
	probe := filepath.Join(dir, "probe-"+strconv.Itoa(os.Getpid()))
	defer func() { _ = os.Remove(probe) }()
	return WriteCached(probe, make([]byte, 4096))
}

// Remove is os.Remove, and waits out a reader on Windows.
func Remove(path string) error { return retryWhileShared(func() error { return os.Remove(path) }) }

// Touch sets a file's time, and makes the file if it is missing.
func Touch(path string, at time.Time) error {
	if os.Chtimes(path, at, at) == nil {
		return nil
	}
	return cmp.Or(WriteCached(path, nil), os.Chtimes(path, at, at))
}
