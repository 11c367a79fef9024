package files

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Prune bounds a cache folder. Once it has more than most entries, only the
// newer half of most stays, so that few calls have to look at their times.
func Prune(dir string, most int) {
	entries, _ := os.ReadDir(dir)
	if len(entries) <= most {
		return
	}
	modified := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			modified[entry.Name()] = info.ModTime()
		}
	}
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return modified[b.Name()].Compare(modified[a.Name()]) })
	for _, entry := range entries[most/2:] {
		_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
	}
}
