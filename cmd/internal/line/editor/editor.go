// Package editor serves the VS Code extension, so that the extension only has to draw.
package editor

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/pane"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/jump"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/terminal"
	"github.com/topicline/topicline/internal/watch"
	"github.com/topicline/topicline/render"
)

// drawEvery is for what time alone does to topics, and keeps polls and shared channels going.
const drawEvery = 10 * time.Second

// A question is one line from the extension. An extension of another release may be at the other end, so fields are only ever added.
type question struct {
	State *terminal.EditorState `json:"state"`
	// Jump is the key of a window in the view.
	Jump string `json:"jump"`
}

// An answer is one line to the extension.
type answer struct {
	View *view `json:"view,omitempty"`
	// Show names the terminal to bring to the front.
	Show    int    `json:"show,omitempty"`
	Message string `json:"message,omitempty"`
}

// Serve answers the extension of one window of the editor, until its input ends. It writes nothing while nothing changes.
func Serve(ctx context.Context, p paths.Paths, in io.Reader, out io.Writer) error {
	record, err := terminal.OpenEditor(p)
	if err != nil {
		return err
	}
	defer record.Close()
	ctx, stop := context.WithCancel(ctx)
	var following sync.WaitGroup
	defer following.Wait()
	defer stop()

	questions, reports, messages := make(chan question), make(chan fleet.Report), make(chan string)
	go func() { defer stop(); read(ctx, in, questions) }()
	following.Go(func() { fleet.Follow(ctx, p, func(r fleet.Report, _ config.Config) { deliver(ctx, reports, r) }) })
	requests := watch.Folders(ctx, record.Folder)
	changes := watch.Folders(ctx, store.Open(p).Folders()...)

	var report fleet.Report
	var shown *view
	var drawnAt time.Time
	for encoder := json.NewEncoder(out); err == nil; {
		var a answer
		select {
		case <-ctx.Done():
			return nil
		case latest := <-reports:
			showsAges := slices.ContainsFunc(latest.Windows, roster.Window.NeedsPerson)
			if showsAges || !reflect.DeepEqual(latest, report) || time.Since(drawnAt) > drawEvery {
				report = latest
				drawnAt = time.Now()
				a.View = viewOf(p, report, drawnAt)
			}
		case <-changes:
			a.View = viewOf(p, report, time.Now())
		case <-requests:
			a.Show = record.TakeRequest()
		case a.Message = <-messages:
		case q := <-questions:
			if q.State != nil {
				_ = record.Record(*q.State) // If this fails, a jump says that the extension did not answer.
			}
			if q.Jump != "" {
				// The jump may ask this very loop for a tab.
				go func() { deliver(ctx, messages, jumpTo(ctx, p, q.Jump)) }()
			}
		}
		if reflect.DeepEqual(a.View, shown) {
			a.View = nil
		}
		shown = cmp.Or(a.View, shown)
		if a != (answer{}) {
			err = encoder.Encode(a)
		}
	}
	return err
}

func read(ctx context.Context, in io.Reader, questions chan<- question) {
	for decoder := json.NewDecoder(in); ; {
		var q question
		if decoder.Decode(&q) != nil {
			return
		}
		deliver(ctx, questions, q)
	}
}

func deliver[T any](ctx context.Context, to chan<- T, value T) {
	select {
	case to <- value:
	case <-ctx.Done():
	}
}

// jumpTo returns what the person has to be told, which is nothing once they are there.
func jumpTo(ctx context.Context, p paths.Paths, key string) string {
	c := config.Load(p)
	w, found := pane.Window(fleet.Look(ctx, p, c, fleet.AskNone), key)
	if !found {
		return "That window has moved on since the list was drawn."
	}
	directions, err := jump.To(ctx, p, c, w)
	if err != nil {
		directions += " " + err.Error()
	}
	return render.Clean(directions)
}
