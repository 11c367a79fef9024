// Package checks turns the shell commands that an agent runs into topics.
//
// It lists every way in which a command line can have gone, and drops those that the exit status or the output rules out.
// A verdict is what all the rest agree on.
package checks

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
)

// Unknown is the Status of a run whose exit status the host does not tell.
const Unknown = -1

// A Run is a command line, and how it ended.
type Run struct {
	Command string
	Status  int
	// Output is stdout and stderr, as the host gave them.
	Output string
	// Unfinished is set if the command was interrupted, or goes on in the background.
	Unfinished bool
	// Began is set for a run in the background, during which the code may have changed.
	Began time.Time
	// PowerShell is set if the command is in that language, and not in that of bash or zsh.
	PowerShell bool
	// StartFolder is where the command began, if the host has told that.
	StartFolder string
	// Window is an opaque id of the window that ran the command.
	Window string
}

// Publish gives a topic to each of the checks that a run had in it. The host names a folder, and the run ended at a time.
func Publish(p paths.Paths, folder string, r Run, at time.Time) (err error) {
	// The paths would fall back on another project, and a worktree that has been removed lay inside its main checkout.
	if start := cmp.Or(r.StartFolder, folder); start != "" && !isFolder(start) {
		return nil
	}
	if p, err = paths.Find(p.Override, "", folder); err != nil {
		return err
	}
	var projects []string
	own := judgeFor(p, p, r)
	for _, v := range own {
		if !slices.Contains(projects, v.project) {
			projects = append(projects, v.project)
		}
	}
	for _, project := range projects {
		there := p
		there.Project = project
		there.Launch = ""
		verdicts := own
		// One project's file has no say in what counts as a check in another.
		if !files.SamePath(project, p.Project) {
			verdicts = judgeFor(there, p, r)
		}
		for _, v := range verdicts {
			if v.project == project {
				err = errors.Join(err, apply(there, v, r, at))
			}
		}
	}
	return err
}

// judgeFor judges a run in a window's folder by the checks of a project.
func judgeFor(project, window paths.Paths, r Run) []verdict {
	return judge(r, window.Folder, window.Project, config.LoadWithProject(project).Checks)
}
