package roster

import (
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/proc"
)

// Mark notes what the person has done about some windows. It is one of See, Visit and Dismiss.
type Mark func(w *Window, m Member)

// See notes that the person has looked at what a window needs.
func See(w *Window, m Member) { w.Seen = m.Need }

// Visit notes that a jump has chosen a window, so that the next one chooses another.
func Visit(w *Window, m Member) {
	w.Visited = m.Need
	w.VisitedAt = proc.Awake()
}

// Dismiss takes a window off the list until it needs something else.
func Dismiss(w *Window, m Member) {
	// If the window still shows what the person has dismissed, what waits behind that goes too.
	if f := w.Facts(); w.heeded(f).Need == m.Need {
		w.Dismissed = max(w.Dismissed, f.newestNeed())
	}
	w.Dismissed = max(w.Dismissed, m.Need)
}

// Apply stores marks on the members.
func Apply(p paths.Paths, members []Member, marks ...Mark) error {
	if len(members) == 0 {
		return nil
	}
	_, err := Update(p, func(r *Roster) {
		for _, m := range members {
			w := r.Of(m)
			for _, mark := range marks {
				if w != nil && m.NeedsPerson() {
					mark(w, m)
				}
			}
		}
	})
	return err
}
