// Package checks turns the shell commands that an agent runs into topics.
package checks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/limits"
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
	// PowerShell is set if the command is in that language, and not in that of bash or zsh.
	PowerShell bool
	// StartFolder is where the command began, if the host has told that.
	StartFolder string
	// Window is an opaque id of the window that ran the command.
	Window string
}

// TurnEnded forwards the failures of a window's checks that are still red.
func TurnEnded(paths.Paths, string) error { return nil }

const (
	maxFailures  = 128
	failureLines = 8
)

// verdict is a check's value. It has a ✓ or a ✗ only if the line's status is certainly that of the check.
func (r Run) verdict(name string, f finding) (string, core.Level) {
	couldNotEnter := len(f.folders) > 0 && strings.Contains(r.Output, "cd: ") && strings.Count(strings.TrimSpace(r.Output), "\n") == 0
	switch {
	case r.Status == 0 && f.passes:
		return "✓ " + name, core.OK
	case r.Status > 0 && f.fails && !couldNotEnter:
		return fmt.Sprintf("✗ %s exit %d", name, r.Status), core.Error
	case r.Status > 0:
		return name + " ran", core.Warn
	default:
		return name + " ran", core.Info
	}
}

// Publish gives a topic to each of the checks that a run in a folder had in it. The run ended at a time.
func Publish(p paths.Paths, folder string, r Run, at time.Time) (err error) {
	if p, err = paths.Find(p.Override, "", folder); err != nil {
		return err
	}
	publisher := &publish.Publisher{Paths: p, Name: "check"}
	defer publisher.Wait()
	for name, f := range analyse(r.Command, config.LoadWithProject(p).Checks) {
		value, level := r.verdict(name, f)
		request := publish.Request{Topic: name, Value: value, Level: string(level), Scope: string(core.Repo), FitSize: true}
		// The id keeps a run that is reported late from covering a later one.
		request.Run.ID, request.Project = fmt.Sprintf("%019d", at.UnixNano()), projectAfter(p.Folder, f.folders)
		if repo.Find(request.Project).Common == "" {
			request.Scope = string(core.Project)
		}
		if r.Status > 0 {
			file := failureFile(p, core.Topic{Name: name, Project: request.Project, Run: request.Run})
			files.Prune(filepath.Dir(file), maxFailures)
			err = errors.Join(err, files.WriteCached(file, []byte(lastLines(r.Output))))
		}
		_, publishErr := publisher.Publish(context.Background(), request)
		err = errors.Join(err, publishErr)
	}
	return err
}

// projectAfter follows a command's changes of folder. One that leads nowhere is skipped,
// because the host may name the folder in which the command ended.
func projectAfter(folder string, changes []string) string {
	home, _ := os.UserHomeDir()
	for _, next := range changes {
		if rest, found := strings.CutPrefix(next, "~/"); found {
			next = filepath.Join(home, rest)
		} else if !filepath.IsAbs(next) {
			next = filepath.Join(folder, next)
		}
		// Outside a repository, the topic would show in no window.
		if root, err := core.ProjectRoot(next); err == nil && repo.Find(root).Common != "" {
			folder = next
		}
	}
	root, _ := core.ProjectRoot(folder)
	return root
}

func lastLines(output string) string {
	lines := strings.Split(strings.TrimSpace(printable.Text(output[max(len(output)-limits.ValueBytes, 0):])), "\n")
	return strings.Join(lines[max(len(lines)-failureLines, 0):], "\n")
}

func failureFile(p paths.Paths, t core.Topic) string {
	return filepath.Join(p.State, "checks", files.Key(t.Name, t.Project, t.Run.ID))
}

// Failure returns the last lines of the failed run that a topic reports on, or "".
func Failure(p paths.Paths, t core.Topic) string {
	text, _ := files.ReadStored(failureFile(p, t), files.MiB)
	return string(text)
}
