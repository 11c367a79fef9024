// Package statusline is the command that a host runs to get its line.
package statusline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/topicline/topicline/cmd/internal/line/basecommand"
	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/line/fault"
	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/render"
)

// Claude Code kills a run after one second, and blanks the line if it fails.
const limit = 770 * time.Millisecond

// A run is one status line. It prints once, whichever of its ends comes first.
type run struct {
	Flags
	start time.Time
	// known is what can be shown and recorded if the run gets no further.
	known  atomic.Pointer[progress]
	ending sync.Mutex
}

type progress struct {
	paths  paths.Paths
	faults fault.List
	// line draws what there is so far, with a marker.
	line func(marker string) string
	// whole is set once only the formatter and the base line are still to come.
	whole bool
}

// Run prints the line and ends the process with status 0, whatever is broken.
// flagErr is what was wrong with the arguments.
func Run(flags Flags, flagErr error) {
	r := &run{Flags: flags, start: time.Now()}
	r.known.Store(&progress{line: r.onlyMarker})
	// Nothing can interrupt a read from a dead network folder or a pipe.
	time.AfterFunc(limit, func() {
		p := *r.known.Load()
		if !p.whole {
			p.faults = append(
				slices.Clip(p.faults),
				fault.Fault{Part: "timeout", Err: fmt.Errorf("reading the config and the topics took over %v", limit)},
			)
		}
		r.end(p)
	})
	r.end(r.guard(func() progress { return r.draw(flagErr) }))
}

// guard turns a panic into a fault.
func (r *run) guard(draw func() progress) (p progress) {
	defer func() {
		if cause := recover(); cause != nil {
			p = *r.known.Load()
			p.faults.Add("crash", fmt.Errorf("topicline has a bug: %v\n%s", cause, debug.Stack()))
		}
	}()
	return draw()
}

func (r *run) end(p progress) {
	r.ending.Lock()
	text := ""
	p = r.guard(func() progress {
		text = p.line(p.faults.Marker())
		return p
	})
	if text == "" {
		text = r.onlyMarker(p.faults.Marker())
	}
	if text != "" {
		_, _ = os.Stdout.WriteString(text + "\n")
	}
	if len(p.faults) > 0 {
		say.Warning(p.faults.Err())
		// The folder may be the very thing that does not answer.
		time.AfterFunc(25*time.Millisecond, func() { os.Exit(0) })
		if filepath.IsAbs(p.paths.State) {
			p.faults.Record(p.paths.State, p.paths.Project)
		}
	}
	os.Exit(0)
}

func (r *run) onlyMarker(marker string) string {
	if r.Format == "json" {
		return render.Fit(render.Layout{Notice: marker}, render.Options{}).JSON()
	}
	return marker
}

func (r *run) encode(line render.Line, base basecommand.Line) string {
	if r.Format == "json" {
		return line.JSON()
	}
	return base.Above(draw.ANSI(line))
}

func (r *run) draw(flagErr error) progress {
	p := *r.known.Load()
	reached := func() {
		copied := p
		r.known.Store(&copied)
	}
	p.faults.Add("arguments", flagErr)
	p.faults.Add("arguments", r.SetEnv())
	host, err := hostjson.Read(os.Stdin)
	p.faults.Add("host JSON", err)
	p.paths, err = paths.Find(r.Config, r.Project, host.Folder())
	p.faults.Add("folders", err)
	if !filepath.IsAbs(p.paths.State) {
		return p
	}
	reached()
	var base basecommand.Line
	if r.Base != "" && r.Format != "json" {
		every, _ := r.refresh()
		base = basecommand.Start(p.paths, host, r.Base, every, r.start)
	}
	if basecommand.Inside() {
		p.faults.Add("base line", base.Wait())
		p.line = base.Above
		return p
	}

	p.paths.Window = roster.Own(p.paths)
	s := store.OpenWithProject(p.paths)
	d := draw.StatusLine(s, host, Columns(s, host), r.start)
	p.faults, d.Faults = append(p.faults, d.Faults...), nil
	baseSoFar := base
	p.line, p.whole = func(marker string) string { return r.encode(d.Fit(d.DefaultLayout(), marker), baseSoFar) }, true
	reached()

	ctx, cancel := context.WithDeadline(context.Background(), r.start.Add(draw.FormatterTime))
	defer cancel()
	d.KeepFresh()
	layout := d.Layout(ctx)
	p.faults = slices.Concat(p.faults, d.Faults)
	p.faults.Add("base line", base.Wait())
	p.line = func(marker string) string { return r.encode(d.Fit(layout, marker), base) }
	return p
}
