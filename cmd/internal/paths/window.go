package paths

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

// Windows holds what is known of the agents' windows whose processes this one can see.
func (p Paths) Windows() string { return filepath.Join(p.State, "windows", proc.Realm()) }

// HasWindows reports whether anything is known of any window. It is all that windows cost someone who has only topics.
func (p Paths) HasWindows() bool {
	_, err := os.Stat(filepath.Join(p.State, "windows"))
	return err == nil
}

// WindowFolder holds the topics of one window, and their history. They are apart from the registry
// because an earlier release, which knows no windows, would show them everywhere. It is empty if the process has ended.
func (p Paths) WindowFolder(pid int) string {
	process, found := proc.Find(pid)
	if !found {
		return ""
	}
	return filepath.Join(p.Windows(), "topics", strconv.Itoa(pid)+"-"+process.Start)
}

// WindowFolders returns the folders of the windows that have topics, by process id, and those of windows that have gone.
// If only is not zero, it looks at no other process.
func (p Paths) WindowFolders(only int) (live map[int]string, gone []string) {
	if !p.HasWindows() {
		return nil, nil
	}
	live, parent := map[int]string{}, filepath.Join(p.Windows(), "topics")
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		id, start, _ := strings.Cut(entry.Name(), "-")
		switch pid, _ := strconv.Atoi(id); {
		case only != 0 && pid != only:
		case proc.IsRunning(pid, start):
			live[pid] = filepath.Join(parent, entry.Name())
		default:
			gone = append(gone, filepath.Join(parent, entry.Name()))
		}
	}
	return live, gone
}

// RemoveGoneWindows removes the topics of windows that have ended. Of another machine or container
// it cannot tell, so it removes what has lain there untouched for a week.
func (p Paths) RemoveGoneWindows(now time.Time) {
	_, gone := p.WindowFolders(0)
	for _, realm := range files.Glob(filepath.Dir(p.Windows()), "*") {
		isUsed := func(path string) bool { return files.Age(path, now) < 7*24*time.Hour }
		if realm != p.Windows() && !isUsed(realm) && !slices.ContainsFunc(files.Glob(realm, "topics/*"), isUsed) {
			gone = append(gone, realm)
		}
	}
	for _, folder := range gone {
		_ = os.RemoveAll(folder)
	}
}
