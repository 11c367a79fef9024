// Package doctor finds out why the line is not what the user expects.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/claude"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/fleet"
	"github.com/topicline/topicline/cmd/internal/say"
)

const reinstall = "run `topicline install`"

type doctor struct {
	out    io.Writer
	site   config.Site
	home   claude.Home
	faults int
}

// Run writes a report, for a terminal of the given width, and returns how many faults it names.
func Run(ctx context.Context, out io.Writer, site config.Site, home claude.Home, terminalWidth int) int {
	d := &doctor{out: out, site: site, home: home}
	line := d.checkLine(ctx, terminalWidth)
	d.checkClaudeCode(ctx)
	d.checkFleet(ctx, line.Config.Fleet.Sources)
	d.checkChannels(line.Config.Channels)
	d.explain(line)
	return d.faults
}

func (d *doctor) checkFleet(ctx context.Context, sources []string) {
	report := fleet.Survey(ctx, sources)
	for _, failure := range report.Errors {
		d.fault("fleet", "mend or upgrade that program, or leave it out of sources under [fleet]", "%s", failure)
	}
	if len(report.Errors) == 0 {
		d.print("✓", "fleet", cmp.Or(report.Summary, "no members"))
	}
}

// checkChannels posts nothing.
func (d *doctor) checkChannels(channels map[string]config.Channel) {
	for _, name := range slices.Sorted(maps.Keys(channels)) {
		if c := channels[name]; c.Type != config.Log {
			if _, err := c.URL(); err != nil {
				d.fault("channel", "give it a URL, in the config or in the environment that Claude Code starts in", "%s: %w", name, err)
			} else {
				d.print("✓", "channel", name+" has a URL")
			}
		}
	}
}

// report prints one check: fine if err is nil, and else the fault and its fix.
func (d *doctor) report(part, fine string, err error, fix string) {
	if err == nil {
		d.print("✓", part, fine)
		return
	}
	d.faults++
	d.print("✗", part, err.Error()+"\nfix: "+fix)
}

func (d *doctor) fault(part, fix, format string, args ...any) {
	d.report(part, "", fmt.Errorf(format, args...), fix)
}

func (d *doctor) print(mark, part, text string) {
	indent := strings.Repeat(" ", 18)
	fmt.Fprintf(d.out, "%s %-16s%s", mark, part, strings.TrimPrefix(say.Lines(indent, text), indent))
}

// writable tries a folder, which it makes if need be.
func writable(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, "doctor")
	if err != nil {
		return err
	}
	f.Close()
	return os.Remove(f.Name())
}
