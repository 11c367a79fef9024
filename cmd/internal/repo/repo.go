// Package repo reads what a git repository's files tell, without running git.
package repo

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/topicline/topicline/internal/files"
)

// maxPointerBytes is more than any of git's one-line files holds.
const maxPointerBytes = 8 << 10

// A Repo is a worktree's view of its repository. It is zero outside one.
type Repo struct {
	// GitDir has what is this worktree's own, and Common what all of them share.
	GitDir, Common string
}

// Find looks at a project's root.
func Find(root string) Repo {
	gitDir := filepath.Join(root, ".git")
	info, err := os.Stat(gitDir)
	if root == "" || err != nil {
		return Repo{}
	}
	if !info.IsDir() {
		pointer, found := strings.CutPrefix(readLine(gitDir), "gitdir: ")
		if !found {
			return Repo{}
		}
		gitDir = relativeTo(root, pointer)
	}
	return Repo{gitDir, relativeTo(gitDir, readLine(filepath.Join(gitDir, "commondir")))}
}

// ID is the same in every worktree of the repository, and empty outside one.
func (r Repo) ID() string {
	if r.Common == "" {
		return ""
	}
	id, _ := files.Resolve(r.Common)
	return id
}

// MainCheckout is the root of the repository's first worktree, or empty if it has none.
func (r Repo) MainCheckout() string {
	if filepath.Base(r.Common) != ".git" {
		return ""
	}
	return filepath.Dir(r.Common)
}

func relativeTo(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func readLine(path string) string {
	data, _ := files.ReadStored(path, maxPointerBytes)
	return strings.TrimSpace(string(data))
}
