package repo

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topicline/topicline/internal/files"
)

// maxFiltered bounds the files that are looked at closely, and maxHashedBytes what is read of each.
const maxFiltered, maxHashedBytes = 200, 64 * files.MiB

// withoutOnlyTouched leaves out the files that differ only because their filter did not run. Without running it, all that
// can be compared is their size and, for Git LFS, the hash in their pointer.
func (g git) withoutOnlyTouched(entries []entry, filters map[string]bool) []entry {
	var edited strings.Builder
	for _, e := range entries {
		if e.isEdit {
			edited.WriteString(e.path + "\x00")
		}
	}
	if len(filters) == 0 || edited.Len() == 0 {
		return entries
	}
	out, _ := g.run(edited.String(), "check-attr", "-z", "--stdin", "filter") // After a failure they count as changed.
	filtered := map[string]bool{}
	for fields := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(fields) == 3 && filters[fields[2]] && len(filtered) < maxFiltered {
			filtered[fields[0]] = true
		}
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return filtered[e.path] && g.isOnlyTouched(e) })
}

func (g git) isOnlyTouched(e entry) bool {
	path := filepath.Join(g.root, e.path)
	info, err := os.Lstat(path)
	// The index has the size that the file had in the worktree.
	indexed, _ := g.run("", "ls-files", "--debug", "--", e.path)
	if err != nil || !info.Mode().IsRegular() || !strings.Contains(indexed, fmt.Sprintf("size: %d\t", uint32(info.Size()))) {
		return false
	}
	if info.Size() > maxHashedBytes {
		return true
	}
	blob, _ := g.run("", "cat-file", "blob", e.blob)
	if !strings.HasPrefix(blob, "version https://git-lfs.") {
		// If the sizes agree, the filter may have changed nothing, and git has then seen a real edit.
		return int64(len(blob)) != info.Size()
	}
	data, err := files.Read(path, maxHashedBytes)
	return err == nil && strings.Contains(blob, "oid sha256:"+files.SHA256(data))
}
