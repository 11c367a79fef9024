package core

import (
	"os"
	"path/filepath"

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
