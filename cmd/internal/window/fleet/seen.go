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
func Places(members []roster.Member) (places []terminal.Place) {
	for _, m := range members {
		place := terminal.Place{PID: m.PID, Env: m.Terminal, Folder: m.Folder}
		if m.SessionNumber != 0 && len(m.Attach) > 0 {
			place = terminal.Place{Folder: m.Folder} // Its process is a server, which has the variables of whoever started it.
		}
		places = append(places, place)
	}
	return places
}

// noteSights stores the names of the windows' tabs. It returns the roster as it then is, and the keys of those being looked at.
func noteSights(p paths.Paths, r *roster.Roster, members []roster.Member, sights []terminal.Sight) (*roster.Roster, map[string]bool) {
	watched, isRenamed := map[string]bool{}, false
	for i, m := range members {
		watched[m.Key()] = sights[i].Watched
		w := r.Of(m)
		isRenamed = isRenamed || w != nil && w.Tab != roster.ShortTitle(sights[i].Tab)
	}
	if isRenamed {
		r, _ = roster.Update(p, func(r *roster.Roster) { // The next look tries again.
			for i, m := range members {
				if w := r.Of(m); w != nil {
					w.Tab = roster.ShortTitle(sights[i].Tab)
				}
			}
		})
	}
	return r, watched
}

func isUnseen(m roster.Member) bool { return m.NeedsPerson() && !m.Seen }

// A gaze is since when a person has been looking at one need of a window.
type gaze struct {
	need  time.Duration
	since roster.Moment
}

// gazes are by the windows' keys.
type gazes map[string]gaze

// seen takes the windows that are being looked at now, and returns those that have been for long enough.
func (g gazes) seen(members []roster.Member, watched map[string]bool, now roster.Moment) (seen []roster.Member) {
	for key := range g {
		if !watched[key] {
			delete(g, key)
		}
	}
	for _, m := range slices.DeleteFunc(slices.Clone(members), func(m roster.Member) bool { return !watched[m.Key()] }) {
		switch last, found := g[m.Key()]; {
		case !isUnseen(m) || m.InDialog:
			delete(g, m.Key())
		case !found || last.need != m.Need:
			g[m.Key()] = gaze{m.Need, now}
		case now.Sub(last.since) >= seenAfter:
			seen = append(seen, m)
		}
	}
	return seen
}
