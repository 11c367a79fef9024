package hook

import (
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/topicline/topicline/cmd/internal/window/checks"
)

// within returns the folder that a tool was told to work in, which may be given from the window's own, or not at all.
func within(cwd, folder string) string {
	if filepath.IsAbs(folder) {
		return shortPath(folder)
	}
	return shortPath(filepath.Join(cwd, folder))
}

// reportedRun reads the report that Gemini CLI, and Qwen Code after it, give the model of a command: its output, and then some
// labelled lines. A command that was cancelled, or goes on in the background, gets a sentence instead.
func reportedRun(command, report, folder string) checks.Run {
	run := checks.Run{Command: command, Status: checks.Unknown, StartFolder: folder, PowerShell: runtime.GOOS == "windows"}
	head, output, found := strings.Cut("\n"+report, "\nOutput: ")
	if !found || head != "" && !strings.HasPrefix(head, "\nCommand: ") {
		run.Output = report
		run.Unfinished = true
		return run
	}
	// The lines are read from the end, so that what the command has printed cannot pass for them.
	values := map[string]string{}
	for _, label := range []string{"Process Group PGID", "Background PIDs", "Signal", "Exit Code", "Error"} {
		start := strings.LastIndexByte(output, '\n')
		if value, found := strings.CutPrefix(output[start+1:], label+": "); found && start >= 0 {
			values[label] = strings.TrimPrefix(value, "(none)")
			output = output[:start]
		}
	}
	run.Output = output
	status, hasStatus := values["Exit Code"]
	code, err := strconv.Atoi(status)
	switch {
	case values["Signal"] != "":
		run.Unfinished = true
	case err == nil:
		run.Status = code
	case !hasStatus && values["Process Group PGID"] != "" && values["Error"] == "": // Gemini CLI leaves out a status of zero.
		run.Status = 0
	}
	return run
}
