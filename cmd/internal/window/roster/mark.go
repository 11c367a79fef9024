package roster

import (
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/proc"
)

// Mark notes what the person has done about some windows. It is one of See, Visit and Dismiss.
type Mark func(rec *Record, w Window)

// See notes that the person has looked at what a window needs.
func See(rec *Record, w Window) { rec.Seen = w.Need }

// Visit notes that a jump has chosen a window, so that the next one chooses another.
func Visit(rec *Record, w Window) {
	rec.Visited = w.Need
	rec.VisitedAt = proc.Awake()
}

// Dismiss takes a window off the list until it needs something else.
func Dismiss(rec *Record, w Window) {
	// If the window still shows what the person has dismissed, what waits behind that goes too.
	if f := rec.Facts(); rec.heeded(f).Need == w.Need {
		rec.Dismissed = max(rec.Dismissed, f.newestNeed())
	}
	rec.Dismissed = max(rec.Dismissed, w.Need)
}

// Apply stores marks on the windows.
func Apply(p paths.Paths, windows []Window, marks ...Mark) error {
	if len(windows) == 0 {
		return nil
	}
	_, err := Update(p, func(r *Roster) {
		for _, w := range windows {
			rec := r.Of(w)
			for _, mark := range marks {
				if rec != nil && w.NeedsPerson() {
					mark(rec, w)
				}
			}
		}
	})
	return err
}
