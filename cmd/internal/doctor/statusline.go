package doctor

import (
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/base"
	"github.com/topicline/topicline/cmd/internal/claude"
	"github.com/topicline/topicline/cmd/internal/jsonedit"
	"github.com/topicline/topicline/cmd/internal/line"
	"github.com/topicline/topicline/core"
)

func (d *doctor) checkStatusLine(all layers) {
	l, found := all.first("statusLine")
	if !found {
		d.fault("status line", reinstall, "%s sets no statusLine", d.home.SettingsFile())
		return
	}
	text := jsonedit.Unquote(l.Get("statusLine", "command"))
	command, ours := claude.ParseStatusCommand(text)
	switch {
	case !ours && l.path == d.home.SettingsFile():
		d.fault("status line", reinstall+", which keeps it as the base line", "%s has another status line: %s", l.path, text)
		return
	case !ours:
		d.fault("status line", "remove statusLine there, or make its command `topicline statusline --base 'COMMAND'`",
			"%s has its own statusLine, which hides yours", l.path)
		return
	}
	if _, err := exec.LookPath(command.ExpandedProgram()); err != nil {
		d.fault("status line", reinstall, "%s names a program that cannot be run: %w", l.path, err)
	} else if err := checkArguments(command); err != nil {
		d.fault("status line", "mend statusLine.command; see `topicline statusline --help`", "%s: %w", l.path, err)
	} else {
		d.print("✓", "status line", text)
	}

	if seconds, _ := strconv.ParseFloat(l.Get("statusLine", "refreshInterval"), 64); seconds >= 1 {
		d.print("✓", "refreshInterval", fmt.Sprintf("a publish shows within %g s", seconds))
	} else {
		d.fault("refreshInterval", `set "refreshInterval": 1 in that statusLine`,
			"%s has no refreshInterval of 1 or more, so a publish shows only after the next message", l.path)
	}
	if command := command.Flag("--base"); command != "" {
		start := time.Now()
		_, finish, err := base.Run(command, strings.NewReader(string(line.SampleHost.In(d.site.Project))))
		took := time.Since(start)
		finish(0)
		d.report("base line", fmt.Sprintf("%s (%d ms, in the background)", command, took.Milliseconds()), err, "mend the command after --base in "+l.path)
	}
}

// checkArguments finds what makes statusline show its marker for arguments.
func checkArguments(command claude.StatusCommand) error {
	for i := 0; i < len(command.Args); i++ {
		name, _, hasValue := strings.Cut(command.Args[i], "=")
		if !strings.HasPrefix(name, "-") {
			break // the rest belongs to the shell, as in a pipeline
		}
		if !slices.Contains([]string{"--base", "--base-refresh", "--config", "--project"}, name) {
			return fmt.Errorf("statusline has no flag %s", name)
		}
		if !hasValue {
			i++
		}
	}
	if refresh := command.Flag("--base-refresh"); refresh != "" {
		if _, err := core.ParseDuration(refresh); err != nil {
			return fmt.Errorf("--base-refresh: %w", err)
		}
	}
	return nil
}
