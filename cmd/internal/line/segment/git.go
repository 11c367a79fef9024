package segment

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/core"
)

// workingFolder is where the agent is now, which may be below or beside the project's root.
func (in *Input) workingFolder() string {
	return cmp.Or(in.Host.Get("workspace.current_dir").Str, in.Host.Get("cwd").Str, in.Paths.Folder)
}

// worktree returns the root of the repository that the agent is in, if it is in one.
func (in *Input) worktree() (string, repo.Repo) {
	root := in.Paths.Project
	if dir := in.workingFolder(); dir != in.Paths.Folder {
		root, _ = core.ProjectRoot(dir)
	}
	return root, repo.Find(root)
}

func (in *Input) gitStatus(root string) repo.Status {
	edited := in.editedLines()
	edits := edited.Get("total_lines_added").Raw + " " + edited.Get("total_lines_removed").Raw
	status, err := repo.LastStatus(root, in.Paths.Cache, edits, in.Frame.Now)
	in.Faults.Add("git", err)
	return status
}

func folder(in *Input, _ string) []drawn {
	dir := in.workingFolder()
	if home, _ := os.UserHomeDir(); dir == "" {
		return nil
	} else if dir == home {
		return plain("~")
	}
	return in.outside(filepath.Base(dir), 12)
}

func branch(in *Input, _ string) []drawn {
	root, r := in.worktree()
	if r.GitDir == "" {
		return nil
	}
	name, known := r.Branch()
	if !known {
		name = in.gitStatus(root).Branch
	}
	return in.outside(name, 12)
}

func changes(in *Input, _ string) []drawn {
	root, r := in.worktree()
	if r.GitDir == "" {
		return nil
	}
	return plain(changeCounts(in.gitStatus(root)))
}

func changeCounts(status repo.Status) string {
	if status.Unknown {
		return "±?"
	}
	var counts []string
	for i, count := range []int{status.Changed, status.Ahead, status.Behind} {
		if count > 0 {
			counts = append(counts, []string{"±", "↑", "↓"}[i]+strconv.Itoa(count))
		}
	}
	return strings.Join(counts, " ")
}
