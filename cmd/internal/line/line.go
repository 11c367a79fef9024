// Package line draws the topics with the user's settings, whatever is broken.
package line

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// FormatterTime is how long after its start a status line gives up on the
// formatter. It leaves time to draw the default line instead.
const FormatterTime = 700 * time.Millisecond

// A Fault is something broken that a drawing went on without.
type Fault struct {
	// Part is a word or two for the marker.
	Part string
	Err  error
}

// Faults are the faults of one drawing.
type Faults []Fault

// Add notes err, unless it is nil.
func (f *Faults) Add(part string, err error) {
	if err != nil {
		*f = append(*f, Fault{part, err})
	}
}

// Marker is the short warning for the status line, or empty.
func (f Faults) Marker() string {
	if len(f) == 0 {
		return ""
	}
	parts := make([]string, len(f))
	for i, fault := range f {
		parts[i] = fault.Part
	}
	return "⚠ " + strings.Join(parts, ", ") + " (topicline doctor)"
}

// Err explains all the faults, or is nil.
func (f Faults) Err() error {
	var errs []error
	for _, fault := range f {
		errs = append(errs, fault.Err)
	}
	return errors.Join(errs...)
}

// A Drawing is one line on its way from the files to the screen.
type Drawing struct {
	Site   config.Site
	Config config.Config
	Frame  render.Frame
	Faults Faults
}

// Prepare reads the topics that show at the site into a frame.
func Prepare(site config.Site, cfg config.Config, host Host, columns int, now time.Time) *Drawing {
	d := &Drawing{Site: site, Config: cfg}
	d.Faults.Add("config", cfg.Err)
	d.Faults.Add("project file", cfg.ProjectErr)
	topics, err := site.Reader(cfg).Read(now)
	d.Faults.Add("registry", err)
	d.Frame = render.NewFrame(core.Visible(topics, site.Project), cfg.Options(columns), now)
	d.Frame.Host = host.Fields(cfg.Formatter.HostFields)
	return d
}

// Layout runs the user's formatter, or the default one if there is none or it fails.
func (d *Drawing) Layout(ctx context.Context) render.Layout {
	if d.Config.Formatter.InUse() {
		guest, err := d.Site.Guest(d.Config.Formatter)
		if err == nil {
			var layout render.Layout
			if layout, err = guest.Format(ctx, d.Frame); err == nil {
				return layout
			}
		}
		d.Faults.Add("formatter", err)
	}
	layout, _ := render.Default{}.Format(ctx, d.Frame)
	return layout
}
