package doctor

import (
	"fmt"
	"os/exec"
	"time"

	"github.com/topicline/topicline/cmd/internal/config/hostsettings"
	"github.com/topicline/topicline/cmd/internal/line/basecommand"
	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/line/statusline"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
)

func (c hostCheck) checkStatusLine(all hostsettings.Layers) {
	place := c.host.StatusLine
	if place == "" {
		return
	}
	l, found := all.First(place)
	if !found {
		c.fault("status line", c.reinstall(), "%s sets no %s", c.host.SettingsFile, place)
		return
	}
	text := l.At(place + ".command").Str
	call, ours := c.host.Shell().Find(text)
	switch {
	case c.host.BuiltInLine != "" && l.At(place+".type").Str == c.host.BuiltInLine:
		c.print("!", "status line", fmt.Sprintf("%s draws its own %s line; to see topics there, remove %s from %s and %s",
			c.host.Title, c.host.BuiltInLine, place, l.Path, c.reinstall()))
		return
	case !ours && l.Path == c.host.SettingsFile:
		c.fault("status line", c.reinstall()+", which keeps it as the base line", "%s has another status line: %s", l.Path, text)
		return
	case !ours:
		c.fault("status line", "remove statusLine there, or make its command `topicline-statusline --base 'COMMAND'`",
			"%s has its own statusLine, which hides yours", l.Path)
		return
	}
	flags, flagErr := statusline.ParseFlags(call.Args)
	switch _, err := exec.LookPath(call.Program); {
	case err != nil:
		c.fault("status line", c.reinstall(), "%s names a program that cannot be run: %w", l.Path, err)
	case flagErr != nil:
		c.fault("status line", "mend statusLine.command; see `topicline statusline --help`", "%s: %w", l.Path, flagErr)
	case !call.IsFast():
		c.print("✓", "status line", text)
		c.print("!", "status line", shellcmd.FastProgram+" draws the same line faster; to switch, "+c.reinstall())
	default:
		c.print("✓", "status line", text)
	}

	if seconds := l.At(place + ".refreshInterval").Num; seconds >= 1 {
		c.print("✓", "refreshInterval", fmt.Sprintf("a publish shows within %g s", seconds))
	} else if !c.host.NoInterval {
		c.fault("refreshInterval", `set "refreshInterval": 1 in that statusLine`,
			"%s has no refreshInterval of 1 or more, so a publish shows only after the next message", l.Path)
	}
	if flags.Base != "" {
		start := time.Now()
		err := basecommand.Try(flags.Base, hostjson.Sample(c.paths.Project, start))
		c.report(
			"base line",
			fmt.Sprintf("%s (%d ms, in the background)", flags.Base, time.Since(start).Milliseconds()),
			err,
			"mend the command after --base in "+l.Path,
		)
	}
}
