package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"github.com/topicline/topicline/internal/files"
)

func (w write) apply() error {
	if w.data == nil {
		return os.Remove(w.path)
	}
	err := files.Replace(w.path, w.data)
	// A file that is mounted by itself, as in a dev container, cannot be renamed
	// over, and its folder may be closed to us.
	if errors.Is(err, syscall.EBUSY) || errors.Is(err, syscall.EROFS) || errors.Is(err, fs.ErrPermission) {
		if f, openErr := os.OpenFile(w.path, os.O_WRONLY, 0); openErr == nil {
			_, err = f.Write(w.data)
			return errors.Join(err, f.Truncate(int64(len(w.data))), f.Sync(), f.Close())
		}
	}
	if err == nil && w.isProgram {
		return os.Chmod(w.path, 0o755)
	}
	return err
}

// check tries only the folder of a program, because one that is running can be replaced but not opened for writing.
func (w write) check() error {
	if w.isProgram {
		return checkWritable(w.path + ".new")
	}
	return checkWritable(w.path)
}

func isExecutable(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}

// checkWritable tries a file without changing it. It respects a read-only
// mode even where this user could override it, as Nix's root could.
func checkWritable(path string) error {
	path, err := files.RealPath(path)
	if err != nil {
		return err
	}
	nearest := path
	if missing := missingFolders(path); len(missing) > 0 {
		nearest = filepath.Dir(missing[len(missing)-1])
	}
	info, err := os.Stat(nearest)
	if err == nil && info.Mode().Perm()&0o200 == 0 && (runtime.GOOS != "windows" || !info.IsDir()) {
		return fmt.Errorf("%s is read-only", nearest)
	}
	if err == nil && nearest == path {
		var f *os.File
		if f, err = os.OpenFile(path, os.O_WRONLY, 0); err == nil {
			f.Close()
		}
	}
	return err
}

// missingFolders lists path and those of its parents that do not exist, the innermost first.
func missingFolders(path string) (missing []string) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			break
		}
		missing = append(missing, path)
	}
	return missing
}

// removeEmpty leaves a folder that the user has put something in, or made a link of.
func removeEmpty(folders []string) {
	slices.SortFunc(folders, func(a, b string) int { return len(b) - len(a) })
	for _, dir := range folders {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir)
		}
	}
}

// A journal has what stood in each file before a plan wrote it.
type journal struct {
	before  []write
	folders []string
}

func (j *journal) keep(w write) (err error) {
	w.data, err = files.Read(w.path, maxFileBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	j.before = append(j.before, w)
	j.folders = append(j.folders, missingFolders(filepath.Dir(w.path))...)
	return nil
}

func (j *journal) rollBack() (err error) {
	for _, w := range slices.Backward(j.before) {
		if now, _ := files.Read(w.path, maxFileBytes); !bytes.Equal(now, w.data) || (now == nil) != (w.data == nil) {
			err = errors.Join(err, w.apply())
		}
	}
	removeEmpty(j.folders)
	return err
}
