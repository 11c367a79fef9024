package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/line"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// A drawn line is one render, kept to be explained.
type drawn struct {
	*line.Drawing
	fitted  render.Line
	timings []string
}

// checkLine draws the line as statusline would, and reports on each thing that it needed.
func (d *doctor) checkLine(ctx context.Context, terminalWidth int) (l drawn) {
	start := time.Now()
	lap := func(what string) {
		l.timings = append(l.timings, fmt.Sprintf("%s %.2f ms", what, time.Since(start).Seconds()*1000))
		start = time.Now()
	}
	cfg := d.site.LoadWithProject()
	lap("config")
	columns := line.SampleHost.Columns(cfg.Margin)
	if columns == 0 && terminalWidth > 0 {
		columns = max(terminalWidth-cfg.Margin, 1)
	}
	l.Drawing = line.Prepare(d.site, cfg, line.SampleHost, columns, time.Now())
	lap("registry")
	layout := l.Layout(ctx)
	lap("formatter")
	l.fitted = render.Fit(layout, l.Frame.Options)
	lap("fitting")

	file := d.site.File()
	if _, err := os.Stat(file); err != nil {
		file = "the defaults; there is no " + file
	}
	d.report("config", file, cfg.Err, "mend the file; until then nothing expires")
	if cfg.ProjectErr != nil {
		d.report("project file", "", cfg.ProjectErr, "do as the message says, or remove the file")
	}
	d.checkRegistry(l.Drawing)
	d.report("cache", d.site.Cache, writable(d.site.Cache), "make the folder writable; formatters are slow without it, and a base line cannot show")
	d.checkFormatter(ctx, &l)
	return l
}

func (d *doctor) checkRegistry(drawing *line.Drawing) {
	_, err := d.site.Reader(drawing.Config).Read(drawing.Frame.Now)
	fix := "make the file and its folder readable and writable"
	switch {
	case errors.Is(err, core.ErrCorrupt):
		fix = "mend the file by hand, or publish something"
	case errors.Is(err, core.ErrNewer):
		fix = "upgrade topicline"
	case err == nil:
		err = writable(d.site.State)
	}
	d.report("registry", d.site.RegistryFile(), err, fix)
}

func (d *doctor) checkFormatter(ctx context.Context, l *drawn) {
	const fix = "see `topicline formatter check`, or remove [formatter] to use the default"
	if !l.Config.Formatter.InUse() {
		d.print("✓", "formatter", "the default")
		return
	}
	guest, err := d.site.Guest(l.Config.Formatter)
	if err != nil {
		d.report("formatter", "", err, fix)
		return
	}
	start := time.Now()
	report, err := guest.Check(ctx, l.Frame)
	took := time.Since(start)
	if err == nil && report.Compiled && took > line.FormatterTime {
		err = fmt.Errorf("it took %d ms, and the status line gives up after %v", took.Milliseconds(), line.FormatterTime)
	}
	d.report("formatter", guest.Module, err, fix)
	l.timings = append(l.timings, fmt.Sprintf("formatter without a kept answer %d ms", took.Milliseconds()))
}

// explain says which topics are not shown whole, and where the time went.
func (d *doctor) explain(l drawn) {
	fmt.Fprint(d.out, "\n", say.Lines("line: ", l.fitted.Plain()))
	stored, _ := core.Registry{Path: d.site.RegistryFile()}.Read(l.Frame.Now)
	live, _ := d.site.Reader(l.Config).Read(l.Frame.Now)
	visible := core.Visible(live, d.site.Project)
	isDefault := len(l.fitted.Topics) > 0
	for _, t := range stored {
		value, reason := render.Clean(t.Value), ""
		switch width := l.Frame.Width(value); {
		case !slices.Contains(live, t):
			reason = "hidden: it expired, " + render.Age(l.Frame.Now.Sub(t.Updated)) + " after its last update"
		case !slices.Contains(visible, t) && t.Project != "":
			reason = "hidden: it belongs to the project " + t.Project
		case !slices.Contains(visible, t):
			reason = "hidden: this project has its own topic of that name"
		case value == "":
			reason = "hidden: it has no value"
		case isDefault && !slices.Contains(l.fitted.Topics, render.Clean(t.Name)):
			reason = fmt.Sprintf("hidden: no room in %d cells; pin it, or raise max_rows", l.Frame.Columns)
		case width > t.Size:
			reason = fmt.Sprintf("cut: it is %d cells wide and its size is %d; publish it with a larger size", width, t.Size)
		case isDefault && !strings.Contains(l.fitted.Plain(), value):
			reason = fmt.Sprintf("cut: the line has only %d cells", l.Frame.Columns)
		default:
			continue
		}
		fmt.Fprint(d.out, say.Lines("", render.Clean(t.Name)+" is "+reason))
	}
	if !isDefault && l.fitted.Dropped > 0 {
		fmt.Fprintf(d.out, "%d of the formatter's segments are hidden: no room in %d cells\n", l.fitted.Dropped, l.Frame.Columns)
	}
	fmt.Fprintln(d.out, "time:", strings.Join(l.timings, ", "))
}
