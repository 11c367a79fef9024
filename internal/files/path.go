package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// RealPath resolves the links in a path whose end need not exist yet. A link
// to something missing is an error.
func RealPath(path string) (string, error) {
	missing := ""
	for {
		_, err := os.Lstat(path)
		if parent := filepath.Dir(path); errors.Is(err, fs.ErrNotExist) && parent != path {
			path, missing = parent, filepath.Join(filepath.Base(path), missing)
			continue
		}
		resolved, err := Resolve(path)
		if errors.Is(err, fs.ErrNotExist) {
			if target, linkErr := os.Readlink(path); linkErr == nil {
				err = errors.New(path + " is a link to " + target + ", which is missing; restore that or remove the link")
			}
		}
		return filepath.Join(resolved, missing), err
	}
}

// SamePath reports whether two resolved paths are the same place. They can
// differ in letter case where the file system ignores it.
func SamePath(a, b string) bool {
	return a == b || strings.EqualFold(a, b) && SameFile(a, b)
}

// SameFile reports whether two paths lead to one existing file.
func SameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// MakeFolder is os.MkdirAll for private folders, which belong to the owner of their parent.
func MakeFolder(dir string) error {
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return nil
	}
	parent := filepath.Dir(dir)
	if parent != dir {
		if err := MakeFolder(parent); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	inheritOwner(dir, parent)
	return nil
}
