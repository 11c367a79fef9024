// Package doctor finds out why the line is not what the user expects.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/fault"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/install"
	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/zone"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/render"
)

type doctor struct {
	out    io.Writer
	paths  paths.Paths
	config config.Config
	// managed is the folder with an organisation's settings for Claude Code.
	managed string
	faults  int
}

// Run writes a report, for a terminal of the given width, and returns how many faults it names.
func Run(ctx context.Context, out io.Writer, p paths.Paths, known []hosts.Host, terminalWidth int) int {
	d := &doctor{out: out, paths: p, managed: paths.ClaudeManagedFolder()}
	line := d.checkLine(ctx, terminalWidth)
	setUp := slices.DeleteFunc(slices.Clone(known), func(h hosts.Host) bool { return !install.IsSetUp(h, p) })
	if len(setUp) == 0 {
		setUp = known[:1]
	}
	for _, h := range setUp {
		if len(setUp) > 1 || h.Name != hosts.Claude {
			d.print("•", "host", h.Title)
		}
		hostCheck{d, h}.check(ctx)
	}
	if slices.ContainsFunc(setUp, func(h hosts.Host) bool { return !isTopicsOnly(h) }) {
		d.checkFleet(ctx)
		d.checkTerminal(ctx)
		if advice := install.ConfigAdvice(p); advice != "" {
			d.print("!", "config", advice)
		}
	}
	if install.HasStaleCopy(p) {
		d.print("!", "programs", "the hosts run a copy of another version; to update it, run `topicline install --host all`")
	}
	d.checkRemotes(ctx)
	d.checkChannels(ctx)
	d.showPastFailures()
	d.explain(line)
	return d.faults
}

func (d *doctor) checkFleet(ctx context.Context) {
	local := d.config
	local.Remotes = nil // They have a check of their own.
	report := fleet.Look(ctx, d.paths, local, fleet.AskAll).Chosen(local)
	for _, failure := range report.Errors {
		d.fault("fleet", "mend or upgrade that program, or leave it out of sources under [fleet]", "%s", failure)
	}
	for _, unknown := range report.Unknown {
		d.print("!", "fleet", strings.TrimSuffix(strings.TrimSuffix(unknown, "; run topicline doctor"), ", or run topicline doctor"))
	}
	if len(report.Errors) == 0 {
		d.print("✓", "fleet", cmp.Or(report.Summary, "no members"))
	}
}

// showPastFailures explains a marker whose cause may be gone, so they are no faults.
func (d *doctor) showPastFailures() {
	for _, past := range fault.Recorded(d.paths.State) {
		where := ""
		if past.Project != "" && past.Project != d.paths.Project {
			where = ", in " + past.Project
		}
		d.print("!", "last failure", fmt.Sprintf("%s, at %s (%s ago%s):\n%s",
			past.Part, zone.Format(past.At, time.DateTime), render.Age(time.Since(past.At)), where, past.Message))
	}
	if _, err := os.Stat(d.paths.FailedRequest()); err == nil {
		d.print("!", "replay", "the formatter has failed on a request; to run it again:\n"+
			"topicline formatter check --request "+shellcmd.Current().Quote(d.paths.FailedRequest()))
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
	fmt.Fprintf(d.out, "%s %-16s%s", mark, part, strings.TrimPrefix(printable.Lines(indent, text), indent))
}
