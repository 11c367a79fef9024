package fleet

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/terminal"
	"github.com/topicline/topicline/internal/backoff"
	"github.com/topicline/topicline/internal/files"
)

// A Watch keeps the roster, the topic and the windows' alerts current. It is the watcher's work on windows.
type Watch struct {
	paths     paths.Paths
	publisher *publish.Publisher
	unlock    func()
	lease     lease
	keeper    keeper
	read      transcripts
	gazes     gazes
	lookout   terminal.Lookout
	remotes   followers

	// Each source is asked in a goroutine, so that one that hangs holds up nothing else. The maps are by the sources' keys.
	asking, answered map[string]bool
	mutex            sync.Mutex
	askers           sync.WaitGroup
	cancel           context.CancelFunc
	ctx              context.Context
	// Answers signals that a source has answered, so that the next step should come at once.
	Answers chan struct{}
}

// StartWatch returns nil while another watcher, such as that of another config, follows the windows.
func StartWatch(ctx context.Context, p paths.Paths) *Watch {
	unlock, err := files.Lock(p.WindowsWatch(), 0)
	if err != nil {
		return nil
	}
	w := &Watch{
		paths: p, publisher: &publish.Publisher{Paths: p}, unlock: unlock, lease: leaseOf(p),
		read: transcripts{}, gazes: gazes{}, asking: map[string]bool{}, answered: map[string]bool{}, Answers: make(chan struct{}, 1),
	}
	w.ctx, w.cancel = context.WithCancel(ctx)
	w.keeper = keeper{
		notBefore: time.Now().Add(time.Second),
		publish:   func(s summary, news bool) error { return publishSummary(w.publisher, s, news) },
	}
	return w
}

// Step does what is due, and returns the needs that the person has yet to notice. The watcher calls it once a second.
func (w *Watch) Step(c config.Config, withRemotes bool) (needs map[string]bool, err error) {
	if !withRemotes {
		c.Remotes = nil
	}
	w.remotes.keep(w.ctx, w.paths, c.Remotes, w.wake)
	p, now := w.paths, roster.Now()
	w.lease.renew(now.Time)
	r := roster.Read(p, now)
	if r.HasNewlyGone {
		r, err = roster.Update(p, func(*roster.Roster) {}) // This stores when they ended, for the recap.
	}
	complete := w.askDue(r, c, now)
	r = w.read.noteUntold(p, r, c, now)
	windows := inOrder(r, c, now)
	var watched map[string]bool
	if slices.ContainsFunc(windows, isUnseen) {
		_, watched = noteSights(p, r, windows, w.lookout.Look(w.ctx, p, Places(windows)))
	}
	err = errors.Join(err, roster.Apply(p, w.gazes.seen(windows, watched, now), roster.See))
	windows = chosen(windows, c)
	if w.lease.isHeld {
		current := summarize(windows).lacking(missingRemotes(r, c, now))
		err = errors.Join(err, w.keeper.update(current, lastSummary(p), complete, now.Time))
	}
	windows = unnoticed(windows, watched)
	needs = map[string]bool{}
	for _, window := range windows {
		needs[window.NeedID()] = true
	}
	return needs, errors.Join(err, raiseAlerts(p, c, windows, now.Time))
}

// askDue starts to ask each source that is due. It reports whether all have answered since the watch began.
func (w *Watch) askDue(r *roster.Roster, c config.Config, now roster.Moment) (complete bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	complete = true
	for _, s := range sources(r, c) {
		isFirst := !w.answered[s.key()]
		// The answer may have come only after this roster was read.
		complete = complete && !isFirst && !r.LastAnswer(s.name, s.profile).Asked.IsZero()
		if w.asking[s.key()] {
			continue
		}
		if isFirst || s.isDue(r, now) {
			w.asking[s.key()] = true
			w.askers.Go(func() { w.ask(s, isFirst) })
		}
	}
	return complete
}

func (w *Watch) ask(s source, isFirst bool) {
	if !isFirst {
		time.Sleep(roster.HookLag) // The hook that explains the doubt may be on its way.
	}
	r := roster.Read(w.paths, roster.Now())
	isDue := isFirst || s.isDue(r, roster.Now())
	if isDue {
		var err error
		// A source whose answer cannot be stored stays due, and would be asked without pause.
		if r, err = s.ask(w.ctx, w.paths, r); err != nil {
			backoff.Sleep(w.ctx, askEvery)
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.asking[s.key()] = false
	w.answered[s.key()] = true
	if isDue && r.LastAnswer(s.name, s.profile).Trouble == "" {
		w.wake()
	}
}

func (w *Watch) wake() {
	select {
	case w.Answers <- struct{}{}:
	default:
	}
}

// Stop ends the watch. Unless another watcher takes over, it blanks the topic, which nothing keeps current any more.
func (w *Watch) Stop(isReplaced bool) {
	w.cancel()
	w.askers.Wait()
	w.remotes.keep(w.ctx, w.paths, nil, nil)
	w.lookout.Close()
	if !isReplaced && w.lease.isHeld {
		_ = publishSummary(w.publisher, summary{}, false) // A value that stays goes stale, like any other.
	}
	w.publisher.Wait()
	w.lease.release()
	w.unlock()
}
