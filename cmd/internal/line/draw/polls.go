package draw

import (
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/refresh"
	"github.com/topicline/topicline/internal/task"
)

// startDuePolls starts, in the background, each poll whose time has come and that is not running in any window.
func startDuePolls(p paths.Paths, polls map[string]config.Poll, now time.Time) (err error) {
	for name, c := range polls {
		project := ""
		if c.Scope != string(core.Global) {
			project = p.Project
			if project == "" || c.Scope == string(core.Repo) && repo.Find(project).Common == "" {
				continue
			}
		}
		slot := pollSlot(p, name, project)
		// Every counts from a run's start, unless the run took most of it.
		last, every := slot.Last(), time.Duration(c.Every)
		if input := files.Key(c.Command, strconv.Itoa(c.Size), c.OK, c.Warn, c.Error); last.Due(input, every-min(last.Took, every/2), now) {
			request := refresh.Request{Task: task.Poll, Args: []string{p.Override, project, name}, Input: input}
			if startErr := slot.Start(last, request, now); startErr != nil {
				err = fmt.Errorf("cannot run the poll %s: %w", name, startErr)
			}
		}
	}
	return err
}

// pollSlot has a folder for each poll, so that many polls do not push each other's projects out.
func pollSlot(p paths.Paths, name, project string) refresh.Slot {
	return refresh.Slot(filepath.Join(p.Cache, "poll", files.Key(name), files.Key(project)))
}
