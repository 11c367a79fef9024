package terminal

import (
	"context"
	"os"
	"slices"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/proc"
)

// A Sight is what a terminal says of a place.
type Sight struct {
	// Watched is true if a person is looking at the place now.
	Watched bool
	// Tab is the name that the person gave its tmux window, or empty.
	Tab string
}

// Look returns a Sight for each place. It asks each terminal once.
func Look(ctx context.Context, p paths.Paths, places []Place) []Sight {
	return look(ctx, p, places, nil)
}

// A Lookout is for a process that looks every second. Its zero value is ready for use by one goroutine.
type Lookout struct{ feeds map[string]*tmuxFeed }

// Look is the function Look at a fraction of the cost. What it says of tmux may be a second old.
func (l *Lookout) Look(ctx context.Context, p paths.Paths, places []Place) []Sight {
	if l.feeds == nil {
		l.feeds = map[string]*tmuxFeed{}
	}
	return look(ctx, p, places, l)
}

// Close ends the processes that Look has started. They also end by themselves, within half a minute.
func (l *Lookout) Close() { l.closeFeeds(func(*tmuxFeed) bool { return true }) }

func look(ctx context.Context, p paths.Paths, places []Place, l *Lookout) []Sight {
	ctx, cancel := context.WithTimeout(ctx, lookTime)
	defer cancel()
	v := newSurvey(ctx, p)
	v.lookout = l
	sights := make([]Sight, len(places))
	for i, place := range places {
		if s, found := place.seat(); found {
			sights[i], _ = v.look(s)
		}
	}
	return sights
}

func (v *survey) look(s seat) (sight Sight, isKnown bool) {
	for _, k := range kinds() {
		if k.look == nil || s.env[k.variables[0]] == "" {
			continue
		}
		if sight, isKnown = k.look(v, s); isKnown {
			return sight, true
		}
	}
	return Sight{}, false
}

// isClientHidden reports whether the terminal around a multiplexer's client says that nobody is looking at it.
func (v *survey) isClientHidden(s seat, pid int) bool {
	client, found := s.client(pid)
	if !found {
		return false
	}
	sight, isKnown := v.look(client)
	return isKnown && !sight.Watched
}

// Here returns the index of the place that the person who ran this command is in, or -1.
func Here(ctx context.Context, p paths.Paths, places []Place) int {
	ctx, cancel := context.WithTimeout(ctx, lookTime)
	defer cancel()
	withProcess := func(pid int) int {
		return slices.IndexFunc(places, func(place Place) bool { return pid != 0 && place.PID == pid })
	}
	for _, ancestor := range proc.Ancestors(os.Getpid()) {
		if i := withProcess(ancestor.PID); i >= 0 {
			return i
		}
	}
	own := ownSeat()
	tty := own.tty()
	if pane, isBinding := newSurvey(ctx, p).paneUnderBinding(own); isBinding {
		tty = pane
	} else if i := withProcess(p.Window); i >= 0 {
		return i
	}
	return slices.IndexFunc(places, func(place Place) bool {
		process, _ := proc.Find(place.PID)
		return tty != "" && proc.TTYPath(process.TTY) == tty
	})
}
