//go:build !windows

package files

import "path/filepath"

// Resolve returns an existing path with its links resolved.
func Resolve(path string) (string, error) { return filepath.EvalSymlinks(path) }

func retryWhileShared(do func() error) error { return do() }
