// Package draw draws the topics with the user's settings, whatever is broken.
package draw

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/fault"
	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/line/segment"
	"github.com/topicline/topicline/cmd/internal/team/autosync"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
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
	// Repeats is set for a line that is drawn again in a moment. A formatter
	// that is late can then finish for the next one, and is no fault at first.
	Repeats bool
	// Live is set for a line that is on show, and no preview. The request on which its formatter fails is kept.
	Live bool

	host hostjson.Host
	// line is nil unless there are segments to draw.
	line [][]guest.Part
	// omitted counts the topics that were left out of the frame.
	omitted int
}

// Prepare reads the topics that show into a frame.
func Prepare(s store.Store, host hostjson.Host, columns int, now time.Time) *Drawing {
	return prepare(s, host, columns, now, false)
}

// StatusLine is Prepare and AddSegments for the line that a host shows. Its frame may lack topics for which there is no room.
func StatusLine(s store.Store, host hostjson.Host, columns int, now time.Time) *Drawing {
	d := prepare(s, host, columns, now, canOmit(s.Config, columns))
	d.Repeats, d.Live = true, true
	d.AddSegments(host)
	return d
}

func prepare(s store.Store, host hostjson.Host, columns int, now time.Time, mayOmit bool) *Drawing {
	d := &Drawing{Store: s}
	d.Faults.Add("config", s.Config.Err)
	d.Faults.Add("project file", s.Config.ProjectErr)
	topics, err := s.Visible(now)
	d.Faults.Add("registry", err)
	options := s.Options(columns)
	if s.Config.ProjectFile != "" {
		options.Ellipsis = disarm(options.Ellipsis, nil)
	}
	topics = boundShared(topics, s.Config.Pin)
	if mayOmit {
		topics, d.omitted = withoutHopeless(topics, options, now)
	}
	d.Frame = render.NewFrame(topics, options, now)
	d.Frame.Host = host.Fields(s.Config.Formatter.HostFields)
	return d
}

// AddSegments makes it the whole status line, and not only the topics.
func (d *Drawing) AddSegments(host hostjson.Host) { d.addSegments(host, nil) }

// addSegments reads the real windows unless it is given others.
func (d *Drawing) addSegments(host hostjson.Host, windows *roster.Glance) {
	d.host = host
	if !segment.IsDefault(d.Config.Line) {
		in := &segment.Input{Host: host, Paths: d.Paths, Frame: d.Frame, Look: d.Config.Look(), Glance: windows}
		d.line = segment.Draw(d.Config.Line, in)
		d.Faults = append(d.Faults, in.Faults...)
	}
}

// KeepFresh starts the background work that is due, for a line that is on show.
func (d *Drawing) KeepFresh() {
	d.Faults.Add("poll", startDuePolls(d.Paths, d.Config.Polls, d.Frame.Now))
	d.Faults.Add("channel", autosync.Want(d.Paths, d.Config, d.Frame.Now))
}

// Guest returns the formatter that c names, set up for this drawing.
func (d *Drawing) Guest(c config.Formatter) (guest.Formatter, error) {
	f, err := FindFormatter(c, d.Paths)
	f.Rows, f.Look = d.rows, d.Config.Look().Key()
	f.Background, f.Line, f.Window = d.Repeats, d.line, d.host.Session()
	return f, err
}

// Layout runs the user's formatter, or the default one if there is none or it fails.
func (d *Drawing) Layout(ctx context.Context) render.Layout {
	if d.Config.Formatter.InUse() {
		d.Faults.Add("formatter", d.Config.Formatter.CheckOptions())
		f, err := d.Guest(d.Config.Formatter)
		if err == nil {
			var answer render.Layout
			if answer, err = f.Format(ctx, d.Frame); err == nil {
				return answer
			}
		}
		if !errors.Is(err, guest.ErrLate) {
			d.Faults.Add("formatter", err)
			d.keepRequest(f)
		}
	}
	return d.DefaultLayout()
}

func (d *Drawing) keepRequest(f guest.Formatter) {
	if request, err := f.Request(d.Frame); err == nil && d.Live {
		_ = files.WriteCached(d.Paths.FailedRequest(), request) // The fault is reported without it.
	}
}

func (d *Drawing) rows() []guest.Row {
	line, look := d.line, d.Config.Look()
	if line == nil {
		line = segment.Draw(segment.Default(), &segment.Input{Frame: d.Frame, Look: look})
	}
	return segment.Rows(line, d.Frame, look)
}

// DefaultLayout is the line without the user's formatter.
func (d *Drawing) DefaultLayout() render.Layout {
	if d.line != nil || d.Config.Look().ChangesTopics() {
		return guest.Layout(d.rows())
	}
	layout, _ := render.Default{}.Format(context.Background(), d.Frame)
	if d.omitted > 0 {
		layout.Rows[0].Omitted = d.omitted
	}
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
