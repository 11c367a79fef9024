package core

import (
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/topicline/topicline/internal/files"
)

// ProjectRoot returns the nearest git root at or above dir, or else dir, with
// symlinks resolved. A worktree has a .git of its own, so it is its own project.
func ProjectRoot(dir string) (string, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if start, err = files.Resolve(start); err != nil {
		return "", err
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return start, nil
		}
	}
}

// escapePath makes a path fit for JSON, which holds only UTF-8. Any other byte
// is written as a NUL, which no path has, and two hexadecimal digits.
func escapePath(path string) string {
	var out strings.Builder
	for path != "" {
		r, n := utf8.DecodeRuneInString(path)
		if r == utf8.RuneError && n == 1 {
			fmt.Fprintf(&out, "\x00%02x", path[0])
		} else {
			out.WriteString(path[:n])
		}
		path = path[n:]
	}
	return out.String()
}

func unescapePath(stored string) string {
	before, after, found := strings.Cut(stored, "\x00")
	if !found || len(after) < 2 {
		return stored
	}
	b, err := hex.DecodeString(after[:2])
	if err != nil {
		return stored
	}
	return before + string(b) + unescapePath(after[2:])
}
