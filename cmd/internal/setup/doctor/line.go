package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/line/statusline"
	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/cmd/internal/topic/runner"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/limits"
	"github.com/topicline/topicline/render"
)

// A drawn line is one render, kept to be explained.
type drawn struct {
	*draw.Drawing
	fitted render.Line
	// stored has the expired topics too. Reading once keeps a publish in between from confusing the report.
	stored  []core.Topic
	readErr error
	timings []string
}

// checkLine draws the line as statusline would, and reports on each thing that it needed.
func (d *doctor) checkLine(ctx context.Context, terminalWidth int) (l drawn) {
	start := time.Now()
	lap := func(what string) {
		l.timings = append(l.timings, fmt.Sprintf("%s %.2f ms", what, time.Since(start).Seconds()*1000))
		start = time.Now()
	}
	d.config = config.LoadWithProject(d.paths)
	lap("config")
	s := store.Store{Paths: d.paths, Config: d.config}
	l.Drawing = draw.Preview(s, statusline.ColumnsIn(s, terminalWidth), time.Now())
	lap("registry")
	layout := l.Layout(ctx)
	lap("formatter")
	l.fitted = l.Fit(layout, "")
	lap("fitting")
	l.stored, l.readErr = core.Registry{Path: d.paths.Registry(), Size: d.config.Size}.Read(l.Frame.Now)

	file := d.paths.Config()
	if _, err := os.Stat(file); err != nil {
		file = "the defaults; there is no " + file
	}
	d.report("config", file, d.config.Err, "mend the file; until then nothing expires")
	if d.config.ProjectErr != nil {
		d.report("project file", "", d.config.ProjectErr, "do as the message says, or remove the file")
	} else if d.config.ProjectFile != "" {
		d.print(
			"!",
			"project file",
			d.config.ProjectFile+" shapes this line, and can leave topics out.\nTo ignore such files, set "+
				"project_config = false in "+d.paths.Config(),
		)
	}
	d.checkRegistry(l)
	d.report("cache", d.paths.Cache, files.CheckWritable(d.paths.Cache),
		"make the folder writable, or make room if the disk is full; formatters are slow without it, and a base line cannot show")
	d.checkFormatter(ctx, &l)
	d.checkCommands()
	return l
}

// checkCommands tries what a drawing leaves to the background.
func (d *doctor) checkCommands() {
	if err := runner.CheckPolls(d.config); err != nil {
		d.report("poll", "", err, "mend the regular expression in "+d.paths.Config())
	}
	if err := checks.Validate(d.config.Checks); err != nil {
		d.report("checks", "", err, "keep only the program and its first words, with no cd or variable before them")
	}
	if !slices.Contains(slices.Concat(d.config.Line...), "changes") || repo.Find(d.paths.Project).GitDir == "" {
		return
	}
	_, err := repo.Ask(d.paths.Project)
	d.report("git", "it can count the changes", err, "run `git status` in "+d.paths.Project+", and do as it says")
}

func (l drawn) isLive(t core.Topic) bool { return !l.Reader().Expired(t, l.Frame.Now) }

func (d *doctor) checkRegistry(l drawn) {
	err, fix := l.readErr, "make the file and its folder readable and writable, or make room if the disk is full"
	switch live := slices.DeleteFunc(slices.Clone(l.stored), func(t core.Topic) bool { return !l.isLive(t) }); {
	case errors.Is(err, core.ErrCorrupt):
		fix = "mend the file by hand, or publish something"
	case errors.Is(err, core.ErrNewer):
		fix = "upgrade topicline"
	case len(live) >= limits.Topics:
		err = errors.New("it is full: with the limit of 1,000 topics reached, no new one can be published")
		fix = "see them with `topicline list --all`, and make room with `topicline clear --all 'NAME*'` or a shorter ttl"
	case err == nil:
		err = files.CheckWritable(d.paths.State)
	}
	d.report("registry", d.paths.Registry(), err, fix)
}

func (d *doctor) checkFormatter(ctx context.Context, l *drawn) {
	const fix = "see `topicline formatter check`, or remove [formatter] to use the default"
	if !l.Config.Formatter.InUse() {
		d.print("✓", "formatter", "the default")
		return
	}
	if err := l.Config.Formatter.CheckOptions(); err != nil {
		d.report("formatter", "", err, "mend [formatter.options]")
	}
	f, err := l.Guest(l.Config.Formatter)
	if err != nil {
		d.report("formatter", "", err, fix)
		return
	}
	start := time.Now()
	report, err := f.Check(ctx, l.Frame)
	took := time.Since(start)
	if err == nil && report.Compiled && took > draw.FormatterTime {
		err = fmt.Errorf("it took %d ms, and the status line gives up after %v", took.Milliseconds(), draw.FormatterTime)
	}
	d.report("formatter", cmp.Or(f.Module, f.Script), err, fix)
	l.timings = append(l.timings, fmt.Sprintf("formatter without a kept answer %d ms", took.Milliseconds()))
}
