package proc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/topicline/topicline/internal/files"
)

// ProgramFolder is the folder that this program really lies in, behind any link.
func ProgramFolder() (string, error) {
	path, err := os.Executable()
	if err == nil {
		path, err = files.Resolve(path)
	}
	return filepath.Dir(path), err
}

// Sibling finds another of topicline's programs beside the running one, or else on PATH.
func Sibling(name string) (string, error) {
	folder, err := ProgramFolder()
	if err != nil {
		return "", err
	}
	for _, candidate := range []string{filepath.Join(folder, name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf(
		"%s is neither in %s nor on PATH; install all the programs, with `make install` or `go install ./cmd/...`",
		name,
		folder,
	)
}
