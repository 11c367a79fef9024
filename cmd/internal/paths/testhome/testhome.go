// Package testhome gives a unit test a user's folders of its own.
package testhome

import (
	"path/filepath"
	"testing"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

// New returns paths with a config, for a run in the repository shop. Beside that lies its worktree wt.
func New(t testing.TB, config string) paths.Paths {
	dir := test.Must(files.Resolve(t.TempDir()))
	p := test.Must(paths.Under(filepath.Join(dir, "home")))
	p.Folder, p.Project = filepath.Join(dir, "shop"), filepath.Join(dir, "shop")
	test.Write(p.UserConfig, config)
	test.Write(filepath.Join(dir, "shop/.git/worktrees/wt/commondir"), "../..")
	test.Write(filepath.Join(dir, "wt/.git"), "gitdir: ../shop/.git/worktrees/wt")
	return p
}

// Worktree returns the same user's paths for a run in the other worktree.
func Worktree(p paths.Paths) paths.Paths {
	p.Folder = filepath.Join(filepath.Dir(p.Project), "wt")
	p.Project = p.Folder
	return p
}
