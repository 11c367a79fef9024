package main

import (
	"github.com/topicline/topicline/cmd/internal/line/basecommand"
	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/cmd/internal/team/share"
	"github.com/topicline/topicline/cmd/internal/topic/runner"
	"github.com/topicline/topicline/cmd/internal/window/watcher"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/guest/engine"
	"github.com/topicline/topicline/internal/guest/sandbox"
	"github.com/topicline/topicline/internal/guest/script"
	"github.com/topicline/topicline/internal/task"
)

// tasks are all the hidden entry points. The other programs start this one for them.
func tasks() task.Table {
	return task.Table{
		task.RunScript:     sandbox.Task(func(c sandbox.Call) error { return script.Run(c.Request, c.Stdout, c.Stderr) }),
		task.RunModule:     sandbox.Task(engine.Run),
		task.CompileModule: engine.Compile,
		task.LateAnswer:    guest.FinishLate,
		task.BaseLine:      basecommand.Refresh,
		task.Git:           repo.RefreshStatus,
		task.Poll:          runner.Poll,
		task.Sync:          share.Background(),
		task.Watch:         watcher.Task(),
	}
}
