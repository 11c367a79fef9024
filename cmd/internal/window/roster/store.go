package roster

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

const (
	formatVersion = 2
	maxFileBytes  = 16 * files.MiB
	// lockWait is generous, because a hook that gives up leaves the line wrong.
	lockWait = 3 * time.Second
)

// Read returns the roster, with the windows that have ended marked as gone.
func Read(p paths.Paths, now Moment) *Roster {
	r := read(p, now)
	r.Tidy(now)
	return r
}

// read takes a damaged file as empty, because it fills up again by itself. The summary still says who was waiting.
func read(p paths.Paths, now Moment) *Roster {
	r := &Roster{FindProcess: proc.Find}
	data, err := files.ReadStored(p.Roster(), maxFileBytes)
	isWhole := json.Unmarshal(data, r) == nil && !slices.Contains(r.Records, nil) && !slices.Contains(r.Answers, nil)
	if !isWhole || r.Version != formatVersion {
		r = &Roster{Version: formatVersion, FindProcess: proc.Find}
		if err == nil {
			r.Lost = lostWindows(p, now)
		}
	}
	if err != nil {
		r.Records = readVersion1(p, now)
	}
	if r.Written > now.Awake+lateArrival {
		r.Answers = nil
		r.Records = slices.DeleteFunc(r.Records, func(rec *Record) bool { return rec.Start == "" })
	}
	return r
}

// Update changes the roster, and removes what belongs to windows that have gone. It returns the new roster even if it cannot be stored.
func Update(p paths.Paths, change func(*Roster)) (*Roster, error) { return update(p, lockWait, change) }

func update(p paths.Paths, wait time.Duration, change func(*Roster)) (*Roster, error) {
	p.PrepareWindows()
	unlock, err := files.Lock(p.Roster(), wait)
	now := Now()
	r := read(p, now)
	change(r)
	r.Tidy(now)
	r.Written = now.Awake
	if err != nil {
		return r, err
	}
	defer unlock()
	p.RemoveGoneWindows(now.Time)
	data, err := json.Marshal(r)
	if err != nil {
		return r, err
	}
	return r, cmp.Or(files.ReplaceCached(p.Roster(), data), files.ReplaceCached(p.RosterSummary(), r.summary(now)))
}

// NoteTitle stores the title that the host has given to the status line of a window.
// It waits for no other writer, because the line tries again.
func NoteTitle(p paths.Paths, pid int, title string) {
	_, _ = update(p, 0, func(r *Roster) {
		for _, rec := range r.Records {
			if rec.PID == pid && rec.Gone.IsZero() {
				rec.Title = title
			}
		}
	})
}
