package files

import (
	"errors"
	"os"
	"time"
)

// AppendLines adds whole lines to a log. When it would pass limit bytes it
// becomes path.1, in place of the one before.
func AppendLines(path string, lines []byte, limit int64, wait time.Duration) error {
	// The lock comes first, because a link to the log is broken while another writer rotates it.
	unlock, err := Lock(path, wait)
	if err != nil {
		return err
	}
	defer unlock()
	if path, err = RealPath(path); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Size()+int64(len(lines)) > limit {
		if err := Rename(path, path+".1"); err != nil {
			return err
		}
	}
	f, info, err := Open(path, os.O_RDWR|os.O_CREATE|os.O_APPEND)
	if err != nil {
		return err
	}
	// Half a line, as a power cut leaves it, must not spoil the next one too.
	last := []byte{'\n'}
	_, _ = f.ReadAt(last, info.Size()-1)
	if last[0] != '\n' {
		lines = append([]byte{'\n'}, lines...)
	}
	if _, err = f.Write(lines); err != nil {
		_ = f.Truncate(info.Size())
	}
	return errors.Join(err, f.Close())
}
