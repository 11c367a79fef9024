package roster

import (
	"slices"
	"time"
)

// Claude Code touches a window's hint within these times of starting the hook that tells of the same change.
const (
	// HookLag is how long after the touch the hook may take to arrive.
	HookLag = 300 * time.Millisecond
	// A person needs longer than quickTouch to press Esc on what has just begun.
	quickTouch = 120 * time.Millisecond
	slowTouch  = 400 * time.Millisecond
)

// Explain reports whether the facts account for the time of the window's hint, a file that its host touches at each change of state.
// If they do not, something has happened that only the host's list can tell.
func (f Facts) Explain(touched time.Time) bool {
	between := func(first, last time.Time) bool { return !touched.Before(first) && !touched.After(last) }
	dialogs := f.Dialogs()
	switch {
	case f.Listing.At.IsZero():
		return false // Only the list has the window's name.
	case slices.ContainsFunc(f.Calls, func(c Call) bool { return c.mayStillAsk() && c.Answered == f.Listing.At }):
		return false
	case f.Queued && f.worksUntold():
		return false // That listing may have lagged.
	case f.Listing.State == Waiting && len(dialogs) == 0 && touched.Equal(f.Listing.Touched):
		return false // A hook seems to have closed a dialog that the host still shows.
	case f.Listing.At.After(f.Heard), slices.ContainsFunc(f.Calls, Call.mayBeHeldBack):
		return touched.Equal(f.Listing.Touched)
	case touched.Equal(f.Listing.Touched) && !f.Changed.After(f.Listing.At):
		return true
	case len(dialogs) > 0:
		asked := dialogs[0].Asked.Time
		return len(dialogs) == 1 && between(asked.Add(-slowTouch), asked.Add(quickTouch))
	case f.Working:
		return between(f.Changed.Time.Add(-slowTouch), f.Stepped.Time.Add(quickTouch))
	default:
		// A touch from before the turn's end means that the host has gone on, as when another hook refuses to let it stop.
		return !f.Queued && between(f.Changed.Time.Add(-quickTouch), f.Changed.Time.Add(slowTouch))
	}
}
