package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
)

// A reporter publishes for a run from a goroutine of its own, so that the command never waits for the registry.
type reporter struct {
	Run
	progress *progress
	start    time.Time
	// ended gets the command's status. The others are closed as the reporter gets that far.
	ended                          chan int
	announced, reported, forwarded chan struct{}
	// shown is the last value that was stored, and warned the last trouble.
	shown, warned string
	// covered is what the first stored value replaced.
	covered core.Topic
}

func newReporter(r Run) *reporter {
	r.Label, r.Request.FitSize = printable.Short(cmp.Or(r.Label, r.Request.Topic), maxLabelCells), true
	return &reporter{
		Run: r, progress: &progress{pattern: r.Progress}, start: time.Now(),
		ended: make(chan int, 1), announced: make(chan struct{}), reported: make(chan struct{}), forwarded: make(chan struct{}),
	}
}

func (r *reporter) report() {
	r.Request.Run.ID = r.newID()
	r.publish(r.running(0))
	close(r.announced)
	for ticks := time.Tick(time.Second); ; {
		select {
		case <-ticks:
			if request := r.running(time.Since(r.start)); request.Value != r.shown {
				r.publish(request)
			}
		case status := <-r.ended:
			r.publish(r.outcome(status, time.Since(r.start)))
			close(r.reported)
			if r.Publisher != nil {
				r.Publisher.Wait()
			}
			close(r.forwarded)
			return
		}
	}
}

// newID sorts after the run that the topic now reports on, even if the clock has stepped back.
func (r *reporter) newID() string {
	id := r.start.UnixNano()
	if r.Publisher != nil {
		topic, _, _ := store.Open(r.Publisher.Paths).Find(r.Request.Topic, r.start)
		earlier, _ := strconv.ParseInt(strings.TrimSuffix(topic.Run.ID, store.CheckMark), 10, 64)
		id = max(id, earlier+1)
	}
	return fmt.Sprintf("%019d", id)
}

func (r *reporter) running(took time.Duration) publish.Request {
	request := r.Request
	request.Value, request.TTL, request.Run.Live = "▶ "+r.Label+" "+cmp.Or(r.progress.last(), "running"), "", true
	// After a minute, five seconds is fine enough, and spares the disk.
	took = took.Round(time.Second)
	if took > time.Minute {
		took = took.Truncate(5 * time.Second)
	}
	if took > 0 {
		request.Value += " " + took.String()
	}
	if r.shown != "" {
		// What someone published by hand meanwhile stays until the command ends.
		request.InPlace, request.OnlyOver = true, []string{"", r.shown}
	}
	return request
}

func (r *reporter) outcome(status int, took time.Duration) publish.Request {
	request := r.Request
	request.Value, request.Level = fmt.Sprintf("✓ %s %v", r.Label, took.Round(time.Second)), string(core.OK)
	request.Run.OwnTTL = request.TTL != ""
	if status != 0 {
		request.Value, request.Level = fmt.Sprintf("✗ %s exit %d", r.Label, status), string(core.Error)
		// A job that fails alike every minute is forwarded once. A success always is, since only chance makes two take the same time.
		request.BeforeRun = r.covered
	}
	return request
}

func (r *reporter) publish(request publish.Request) {
	if r.Publisher == nil {
		return
	}
	result, err := r.Publisher.Publish(context.Background(), request)
	if err == nil {
		if r.shown == "" {
			r.covered = result.Before
		}
		r.shown = request.Value
	}
	if trouble := errors.Join(err, result.Warning); trouble != nil && trouble.Error() != r.warned {
		r.warned = trouble.Error()
		say.Warning(trouble)
	}
}
