package main

import (
	"github.com/topicline/topicline/cmd/internal/line/basecommand"
	"github.com/topicline/topicline/cmd/internal/line/fault"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/cmd/internal/team/share"
	"github.com/topicline/topicline/cmd/internal/topic/runner"
	"github.com/topicline/topicline/cmd/internal/window/watcher"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/guest/sandbox"
	"github.com/topicline/topicline/internal/guest/script"
	"github.com/topicline/topicline/internal/task"
	_ "github.com/topicline/topicline/wasm" // It runs and compiles modules, in a child that it takes over before main.
)

// tasks are the hidden entry points, beside the two of package wasm. The other programs start this one for them.
func tasks() task.Table {
	return task.Table{
		task.RunScript:  sandbox.Task(func(c sandbox.Call) error { return script.Run(c.Request, c.Stdout, c.Stderr) }),
		task.LateAnswer: guest.FinishLate,
		task.BaseLine:   basecommand.Refresh,
		task.Git:        repo.RefreshStatus,
		task.Poll:       runner.Poll,
		task.Sync:       share.Background(),
		task.Watch:      watcher.Task(recordWatchersFault),
	}
}

// recordWatchersFault keeps an error for doctor.
func recordWatchersFault(p paths.Paths, err error) {
	var faults fault.List
	faults.Add("watcher", err)
	faults.Record(p.State, "")
}
