package hook

import (
	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/words"
)

// opencode has no hooks of its own. The plugin that install writes speaks for it, and merges the sessions of one window.
func opencode() Dialect {
	return Dialect{
		Source: "opencode",
		Events: usualEvents(
			Subscription{Name: "PreToolUse", Kind: roster.ToolStart},
			Subscription{Name: "PermissionReply", Kind: roster.DialogEnd},
			Subscription{Name: "StopFailure", Kind: roster.TurnFailure},
			Subscription{Name: "Interrupt", Kind: roster.Interrupt},
		),
		window: starter, refine: refineOpencode,
	}
}

func refineOpencode(in *Input, f fields, _ string) bool {
	switch in.Kind {
	case roster.Prompt:
		in.Automatic = f["automatic"].Bool()
	case roster.Dialog:
		in.Text = words.Short(f.text("question"))
		in.Asks = in.Text != ""
	case roster.ToolEnd:
		if in.Tool == "bash" {
			in.Run = opencodeRun(f["tool_input"], f["tool_response"], in.Cwd)
		}
	case roster.TurnEnd:
		in.Tasks = runningSubagents(f["background_tasks"])
	}
	return true
}

func opencodeRun(input, response gjson.Result, cwd string) checks.Run {
	run := checks.Run{Command: input.Get("command").Str, Output: response.Get("output").Str, Status: checks.Unknown}
	run.StartFolder = within(cwd, input.Get("workdir").Str)
	// A command that was stopped, or ran out of time, has no exit status.
	exit := response.Get("exit")
	run.Unfinished = exit.Type != gjson.Number
	if !run.Unfinished {
		run.Status = int(exit.Int())
	}
	return run
}
