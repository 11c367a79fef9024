// Package draw draws the topics with the user's settings, whatever is broken.
package draw

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/line/fault"
	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/line/segment"
	"github.com/topicline/topicline/cmd/internal/team/autosync"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/render"
)

// FormatterTime is how long after its start a status line gives up on the
// formatter. It leaves time to draw the default line instead.
const FormatterTime = 700 * time.Millisecond

// A Drawing is one line on its way from the files to the screen.
type Drawing struct {
	store.Store
	Frame  render.Frame
	Faults fault.List
	// Live is set for a line that is on show, and no preview. The request on which its formatter fails is kept.
	Live bool

	// formatter is the default one, a script or a module.
	formatter render.Formatter
	scene
}

// A scene is all that a line shows, and when and where.
type scene struct {
	host   hostjson.Host
	topics []core.Topic
	// windows is nil for the real ones, which are read only if something shows them.
	windows *roster.Summary
	columns int
	now     time.Time
	// repeats is set for a line that is drawn again in a moment. A formatter
	// that is late can then finish for the next one, and is no fault at first.
	repeats bool
}

// Prepare draws the config's line into a frame, with the topics that show.
func Prepare(s store.Store, host hostjson.Host, columns int, now time.Time) *Drawing {
	return read(s, scene{host: host, columns: columns, now: now}).compose()
}

// StatusLine is Prepare for the line that a host shows.
func StatusLine(s store.Store, host hostjson.Host, columns int, now time.Time) *Drawing {
	d := read(s, scene{host: host, columns: columns, now: now, repeats: true})
	d.Live = true
	return d.compose()
}

// read adds the stored topics to a scene.
func read(s store.Store, sc scene) *Drawing {
	d := &Drawing{Store: s, scene: sc}
	d.Faults.Add("config", s.Config.Err)
	d.Faults.Add("project file", s.Config.ProjectErr)
	topics, err := s.Visible(sc.now)
	d.Faults.Add("registry", err)
	d.topics = boundShared(topics, s.Config.Pin)
	return d
}

// compose makes the frame of the drawing's scene, and chooses its formatter.
func (d *Drawing) compose() *Drawing {
	options := d.Options(d.columns)
	if d.Config.ProjectFile != "" {
		options.Ellipsis = disarm(options.Ellipsis, nil)
	}
	d.Frame = render.NewFrame(d.topics, options, d.now)
	d.Frame.Host = d.host.Fields(d.Config.Formatter.HostFields)
	in := d.input()
	d.Frame.Line = segment.Draw(d.Config.Line, in)
	d.Faults = append(d.Faults, in.Faults...)
	d.windows = in.Windows
	d.formatter = d.chooseFormatter()
	if d.Config.Formatter.InUse() {
		d.AddWindows()
	}
	return d
}

func (d *Drawing) input() *segment.Input {
	return &segment.Input{
		Host: d.host, Paths: d.Paths, Frame: d.Frame, Icons: d.Config.Icons, Options: d.Config.Segments,
		Windows: d.windows, QuietAfter: d.Config.Fleet.QuietAfter, Remotes: d.Config.Remotes,
	}
}

// KeepFresh starts the background work that is due, for a line that is on show.
func (d *Drawing) KeepFresh() {
	d.Faults.Add("poll", startDuePolls(d.Paths, d.Config.Polls, d.Frame.Now))
	d.Faults.Add("channel", autosync.Want(d.Paths, d.Config, d.Frame.Now))
	d.Faults.Add("watcher", d.wantWatcher())
	d.noteTitle()
}

// Layout asks the drawing's formatter, and the default one if that fails.
func (d *Drawing) Layout(ctx context.Context) render.Layout {
	d.Faults.Add("formatter", d.Config.Formatter.CheckOptions())
	layout, err := d.formatter.Format(ctx, d.Frame)
	if err == nil {
		return layout
	}
	if !errors.Is(err, guest.ErrLate) {
		d.Faults.Add("formatter", err)
		d.keepRequest()
	}
	return d.DefaultLayout()
}

// DefaultLayout is the line without the user's formatter.
func (d *Drawing) DefaultLayout() render.Layout {
	layout, _ := render.Default{}.Format(context.Background(), d.Frame) // It never fails.
	return layout
}

// Fit is the last pass, with the marker if that is not empty.
func (d *Drawing) Fit(layout render.Layout, marker string) render.Line {
	options := d.Frame.Options
	layout.Notice = marker
	if d.Config.ProjectFile != "" {
		layout, options = d.restrain(layout)
	}
	return Fit(layout, options)
}

// Fit is render.Fit, honouring NO_COLOR.
func Fit(layout render.Layout, options render.Options) render.Line {
	fitted := render.Fit(layout, options)
	if os.Getenv("NO_COLOR") != "" {
		return fitted.Unstyled()
	}
	return fitted
}

// ANSI encodes a line for this terminal.
func ANSI(line render.Line) string {
	if lacksTrueColor() {
		return line.ANSI256()
	}
	return line.ANSI()
}

// lacksTrueColor is true only for terminals that are known to garble 24-bit colours, because ssh drops COLORTERM for all.
func lacksTrueColor() bool {
	if promise := os.Getenv("COLORTERM"); promise == "truecolor" || promise == "24bit" {
		return false
	}
	// tmux may call itself screen, and converts colours for the terminal around it.
	family, _, _ := strings.Cut(strings.ReplaceAll(os.Getenv("TERM"), ".", "-"), "-")
	isScreen := family == "screen" && os.Getenv("TMUX") == ""
	return isScreen || family == "linux" || family == "rxvt" || os.Getenv("TERM_PROGRAM") == "Apple_Terminal"
}

// Whole draws the status line in one go, with its marker, for a caller that needs no line if the files hang.
func Whole(ctx context.Context, s store.Store, host hostjson.Host, columns int, now time.Time) render.Line {
	ctx, cancel := context.WithTimeout(ctx, FormatterTime)
	defer cancel()
	d := StatusLine(s, host, columns, now)
	d.KeepFresh()
	layout := d.Layout(ctx)
	d.Faults.Record(s.Paths.State, s.Paths.Project)
	return d.Fit(layout, d.Faults.Marker())
}
