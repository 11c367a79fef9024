package fleet

import (
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/terminal"
)

// seenAfter is how long a person must look at a window. It is a little under two seconds, because looks are a second apart and not exact.
const seenAfter = 1900 * time.Millisecond

// Places says where each window is.
func Places(windows []roster.Window) (places []terminal.Place) {
	for _, w := range windows {
		place := terminal.Place{PID: w.PID, Env: w.Terminal, Folder: w.Folder}
		if w.SessionNumber != 0 && len(w.Attach) > 0 {
			place = terminal.Place{Folder: w.Folder} // Its process is a server, which has the variables of whoever started it.
		}
		places = append(places, place)
	}
	return places
}

// noteSights stores the names of the windows' tabs. It returns the roster as it then is, and the keys of those being looked at.
func noteSights(p paths.Paths, r *roster.Roster, windows []roster.Window, sights []terminal.Sight) (*roster.Roster, map[string]bool) {
	watched, isRenamed := map[string]bool{}, false
	for i, w := range windows {
		watched[w.Key()] = sights[i].Watched
		rec := r.Of(w)
		isRenamed = isRenamed || rec != nil && rec.Tab != roster.ShortTitle(sights[i].Tab)
	}
	if isRenamed {
		r, _ = roster.Update(p, func(r *roster.Roster) { // The next look tries again.
			for i, w := range windows {
				if rec := r.Of(w); rec != nil {
					rec.Tab = roster.ShortTitle(sights[i].Tab)
				}
			}
		})
	}
	return r, watched
}

func isUnseen(w roster.Window) bool { return w.NeedsPerson() && !w.Seen }

// A gaze is since when a person has been looking at one need of a window.
type gaze struct {
	need  time.Duration
	since roster.Moment
}

// gazes are by the windows' keys.
type gazes map[string]gaze

// seen takes the windows that are being looked at now, and returns those that have been for long enough.
func (g gazes) seen(windows []roster.Window, watched map[string]bool, now roster.Moment) (seen []roster.Window) {
	for key := range g {
		if !watched[key] {
			delete(g, key)
		}
	}
	for _, w := range slices.DeleteFunc(slices.Clone(windows), func(w roster.Window) bool { return !watched[w.Key()] }) {
		switch last, found := g[w.Key()]; {
		case !isUnseen(w) || w.InDialog:
			delete(g, w.Key())
		case !found || last.need != w.Need:
			g[w.Key()] = gaze{w.Need, now}
		case now.Sub(last.since) >= seenAfter:
			seen = append(seen, w)
		}
	}
	return seen
}
