package channel

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/internal/files"
)

const maxLogBytes = 5 * files.MiB

// Append adds an event to a log. A full log becomes path.1, in place of the one before.
func Append(path string, e Event) error {
	line, err := say.JSON(e)
	if err != nil {
		return err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	unlock, err := files.Lock(path, files.WriterWait)
	if err != nil {
		return err
	}
	defer unlock()
	var size int64
	if info, err := os.Stat(path); err == nil {
		size = info.Size()
	}
	if size+int64(len(line+"\n")) > maxLogBytes {
		if err := os.Rename(path, path+".1"); err != nil {
			return err
		}
		size = 0
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	if _, err = f.WriteString(line + "\n"); err != nil {
		_ = f.Truncate(size) // half a line would spoil the next one too
	}
	return errors.Join(err, f.Close())
}
