package config

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// programFolder is the folder that this program really lies in, behind any symlink.
func programFolder() (string, error) {
	path, err := os.Executable()
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	return filepath.Dir(path), err
}

// Program finds one of our two programs beside the running one, or else on PATH.
func Program(name string) (string, error) {
	folder, err := programFolder()
	if err != nil {
		return "", err
	}
	for _, candidate := range []string{filepath.Join(folder, name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is neither in %s nor on PATH; install both programs, with `make install` or `go install ./cmd/...`", name, folder)
}
