// Package files lets many processes share files safely.
package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// MiB is the unit in which file limits are stated.
const MiB = 1 << 20

// BOM is the mark that some Windows editors put before UTF-8 text.
const BOM = "\uFEFF"

// Read returns the bytes of a file or a pipe, or an error if there are more than limit.
func Read(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	return readAll(f, info, limit)
}

func readAll(f *os.File, info fs.FileInfo, limit int64) ([]byte, error) {
	if info.Size() <= limit {
		// The size is only a hint: a pipe or a device reports none.
		data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if _, err := data.ReadFrom(io.LimitReader(f, limit+1)); err != nil {
			return nil, err
		}
		if int64(data.Len()) <= limit {
			return data.Bytes(), nil
		}
	}
	return nil, fmt.Errorf("%s is larger than the limit of %d MiB", f.Name(), limit/MiB)
}

// ReadText is Read without a leading byte order mark.
func ReadText(path string, limit int64) ([]byte, error) {
	data, err := Read(path, limit)
	return bytes.TrimPrefix(data, []byte(BOM)), err
}

// Open is os.OpenFile for a file that nobody named on a command line. It never
// waits for a named pipe, and a file that it makes is private to the folder's owner.
func Open(path string, flags int) (f *os.File, info fs.FileInfo, err error) {
	err = retryWhileShared(func() error {
		f, err = os.OpenFile(path, flags|nonBlocking, 0o600)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	if info, err = f.Stat(); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		err = fmt.Errorf("%s is a named pipe, not a file; remove it", path)
	}
	if err != nil {
		f.Close()
		return nil, nil, err
	}
	if flags&os.O_CREATE != 0 && info.Size() == 0 {
		inheritOwner(path, filepath.Dir(path))
	}
	return f, info, nil
}

// ReadStored is ReadText through Open.
func ReadStored(path string, limit int64) ([]byte, error) {
	f, info, err := Open(path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := readAll(f, info, limit)
	return bytes.TrimPrefix(data, []byte(BOM)), err
}

// ReadOptional is ReadStored for a file that need not exist, and is then nil.
// One behind a broken link is an error, because it may be on a drive that is away.
func ReadOptional(path string, limit int64) ([]byte, error) {
	data, err := ReadStored(path, limit)
	if errors.Is(err, fs.ErrNotExist) {
		_, _, err = splitExisting(path)
	}
	return data, err
}

// Position gives the line and column of a byte offset in text, as in 3:14.
func Position(text string, offset int) string {
	before := text[:max(offset, 0)]
	return fmt.Sprintf("%d:%d", strings.Count(before, "\n")+1, utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:])+1)
}
