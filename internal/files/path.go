package files

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// RealPath resolves the links in a path whose end need not exist yet. A link
// to something missing is an error.
func RealPath(path string) (string, error) {
	existing, missing, err := splitExisting(path)
	if err == nil {
		existing, err = Resolve(existing)
	}
	return filepath.Join(existing, missing), err
}

// splitExisting parts a path where it stops existing, which must not be at a broken link.
// A plain file counts as missing: it has no link to resolve, and may be renamed at any moment.
func splitExisting(path string) (existing, missing string, err error) {
	for {
		info, err := os.Lstat(path)
		skip := errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular()
		if parent := filepath.Dir(path); skip && parent != path {
			path, missing = parent, filepath.Join(filepath.Base(path), missing)
			continue
		}
		if err == nil && info.Mode()&fs.ModeSymlink != 0 {
			if _, err = os.Stat(path); errors.Is(err, fs.ErrNotExist) {
				target, _ := os.Readlink(path)
				err = errors.New(path + " is a link to " + target + ", which is missing; restore that or remove the link")
			}
		}
		return path, missing, err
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
	if err := os.MkdirAll(dir, 0o700); errors.Is(err, fs.ErrExist) {
		_, _, brokenLink := splitExisting(dir)
		return cmp.Or(brokenLink, err)
	} else if err != nil {
		return err
	}
	inheritOwner(dir, parent)
	return nil
}

// Glob returns the paths in dir that match a pattern with slashes. Unlike filepath.Glob, it never reads dir as a pattern.
func Glob(dir, pattern string) []string {
	paths, _ := fs.Glob(os.DirFS(dir), pattern)
	for i, path := range paths {
		paths[i] = filepath.Join(dir, path)
	}
	return paths
}
