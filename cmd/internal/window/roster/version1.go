package roster

import (
	"encoding/json"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
)

// A windowV1 is a window in roster.json. That file stays as it is, because a server of its release may still be writing to it.
type windowV1 struct {
	Source, Profile, ID, Start, Name, Folder, Transcript string

	PID      int
	Terminal map[string]string
	Listing  struct {
		At    time.Time
		State string
	}
	Turn struct {
		At, Since                    time.Time
		Phase, Said, Session, Prompt string
		Reason                       Reason
	}
	Subagents map[string]struct{ Stopped, Background bool }
}

// readVersion1 returns the windows whose hooks have told roster.json anything. The sources tell of the others again.
func readVersion1(p paths.Paths, now Moment) (records []*Record) {
	var stored struct {
		Version int
		Windows []windowV1
	}
	data, _ := files.ReadStored(p.RosterV1(), maxFileBytes)
	if json.Unmarshal(data, &stored) != nil || stored.Version != 1 {
		return nil
	}
	for _, old := range stored.Windows {
		if !old.Turn.At.IsZero() {
			records = append(records, &Record{
				Source: old.Source, Profile: old.Profile, ID: old.ID, PID: old.PID, Start: old.Start, Name: old.Name, Folder: old.Folder,
				Terminal: old.Terminal, Transcript: old.Transcript, Settled: old.facts(now),
			})
		}
	}
	return records
}

func (old windowV1) facts(now Moment) Facts {
	// A window that is read again before it has been stored must need the same thing, so the moments are rounded.
	moment := func(t time.Time) Moment {
		return Moment{t, max(now.Awake-max(now.Time.Sub(t), 0), time.Second).Truncate(time.Second)}
	}
	turn := old.Turn
	at := moment(turn.At)
	f := Facts{Session: turn.Session, Turn: turn.Prompt, Heard: at, Stepped: at, Changed: at, Closed: turn.Phase == "closed"}
	f.Working = turn.Phase == "working" || turn.Phase == "dialog"
	if turn.Phase == "dialog" {
		f.Calls = []Call{{Reason: Permission, Asked: at}}
	}
	if turn.Phase == "background" {
		f.Tasks = []Task{{Background: true, Awaited: true}}
	}
	for id, s := range old.Subagents {
		if !s.Stopped {
			f.addTask(Task{ID: id, Subagent: true, Background: s.Background, Awaited: true}, at)
		}
	}
	if ending := (Ending{Reason: turn.Reason, Said: turn.Said, Turn: turn.Prompt, At: moment(turn.Since)}); turn.Reason == Question {
		f.Question = ending
	} else if turn.Reason != "" {
		f.Ending = ending
	}
	if old.Listing.State == Idle && old.Listing.At.After(turn.At) {
		f.interrupt(at)
	}
	return f
}
