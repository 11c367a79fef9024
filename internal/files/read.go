// Package files reads, replaces and locks files that many processes share.
package files

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"
)

// MiB is the unit in which file limits are stated.
const MiB = 1 << 20

// BOM is the mark that some Windows editors put before UTF-8 text.
const BOM = "\uFEFF"

// Read returns a file's bytes, or an error if there are more than limit.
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
	return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, limit/MiB)
}

// ReadText is Read without a leading byte order mark.
func ReadText(path string, limit int64) ([]byte, error) {
	data, err := Read(path, limit)
	return bytes.TrimPrefix(data, []byte(BOM)), err
}

// Position gives the line and column of a byte offset in text, as in 3:14.
func Position(text string, offset int) string {
	before := text[:max(offset, 0)]
	return fmt.Sprintf("%d:%d", strings.Count(before, "\n")+1, utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:])+1)
}
