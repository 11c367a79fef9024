package paths

import (
	"hash/fnv"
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
func (p Paths) Windows() string {
	realm := proc.Realm()
	if first, err := os.Readlink(p.realmLink()); err == nil {
		realm = filepath.Base(first)
	}
	return filepath.Join(p.State, "windows", realm)
}

// realmLink leads to the folder that was first used since the machine started,
// because that folder's name has the host name, which can change.
func (p Paths) realmLink() string { return filepath.Join(p.State, "windows", "."+proc.Boot()) }

// PrepareWindows is called before anything is stored in Windows.
func (p Paths) PrepareWindows() {
	if _, err := os.Lstat(p.realmLink()); err != nil && proc.Boot() != "" && files.MakeFolder(p.Windows()) == nil {
		_ = os.Symlink(proc.Realm(), p.realmLink()) // Without it, the windows last only as long as the host name.
	}
}

// HasWindows reports whether anything is known of any window. It is all that windows cost someone who has only topics.
func (p Paths) HasWindows() bool {
	_, err := os.Stat(filepath.Join(p.State, "windows"))
	return err == nil
}

// A window's number is the id of its process. The bits above these tell apart the windows that share one process.
const (
	processBits = min(32, strconv.IntSize-10)
	sessionBits = min(20, strconv.IntSize-2-processBits)
)

// SessionWindow returns the number of a window that is one session of a process, as Codex's are. JSON can still hold it exactly.
func SessionWindow(pid int, session string) int {
	sum := fnv.New32a()
	sum.Write([]byte(session))
	return int(sum.Sum32()%(1<<sessionBits)+1)<<processBits | pid
}

// ProcessOf returns the process of the window with a number.
func ProcessOf(window int) int { return window & (1<<processBits - 1) }

// topicsOf is the folder above a window's own.
// An earlier release would take a session for a process that has gone, and remove it.
func (p Paths) topicsOf(window int) string {
	if window != ProcessOf(window) {
		return filepath.Join(p.Windows(), "session-topics")
	}
	return filepath.Join(p.Windows(), "topics")
}

// WindowFolder holds the topics of one window, and their history. They are apart from the registry
// because an earlier release, which knows no windows, would show them everywhere. It is empty if the process has ended.
func (p Paths) WindowFolder(window int) string {
	process, found := proc.Find(ProcessOf(window))
	if !found {
		return ""
	}
	return filepath.Join(p.topicsOf(window), strconv.Itoa(window)+"-"+process.Start)
}

// WindowFolders returns the folders of the windows that have topics, by number, and those of windows that have gone.
// If only is not zero, it looks at no other process.
func (p Paths) WindowFolders(only int) (live map[int]string, gone []string) {
	if !p.HasWindows() {
		return nil, nil
	}
	live = map[int]string{}
	parents := []string{p.topicsOf(only)}
	if only == 0 {
		parents = append(parents, p.topicsOf(1<<processBits))
	}
	for _, parent := range parents {
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			number, start, _ := strings.Cut(entry.Name(), "-")
			switch window, _ := strconv.Atoi(number); {
			case only != 0 && window != only:
			case proc.IsRunning(ProcessOf(window), start):
				live[window] = filepath.Join(parent, entry.Name())
			default:
				gone = append(gone, filepath.Join(parent, entry.Name()))
			}
		}
	}
	return live, gone
}

// RemoveGoneWindows removes the topics of windows that have ended. Of another machine or container
// it cannot tell, so it removes what has lain there untouched for a week.
func (p Paths) RemoveGoneWindows(now time.Time) {
	const week = 7 * 24 * time.Hour
	_, gone := p.WindowFolders(0)
	for _, realm := range files.Glob(filepath.Dir(p.Windows()), "*") {
		isUsed := func(path string) bool { return files.Age(path, now) < week }
		if info, err := os.Lstat(realm); err == nil && !info.IsDir() {
			if realm != p.realmLink() && now.Sub(info.ModTime()) > week {
				gone = append(gone, realm)
			}
		} else if realm != p.Windows() && !isUsed(realm) && !slices.ContainsFunc(files.Glob(realm, "*topics/*"), isUsed) {
			gone = append(gone, realm)
		}
	}
	for _, folder := range gone {
		_ = os.RemoveAll(folder)
	}
}
