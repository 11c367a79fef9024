package fleet

import (
	"os"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/hook"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
)

// transcripts remembers the state in which each file was last read, so that a watcher reads none twice.
type transcripts map[string]string

// noteUntold adds what no hook tells and a window's files do, such as an Esc or an API error.
// The window would otherwise count as working, or as in a dialog, for ever. It returns the roster as it then is.
func (read transcripts) noteUntold(p paths.Paths, r *roster.Roster, c config.Config, now roster.Moment) *roster.Roster {
	news := map[string]roster.Event{}
	key := func(rec *roster.Record) string { return rec.Source + " " + rec.ID + " " + rec.Start }
	for _, rec := range r.Records {
		f := rec.Facts()
		e := read.newsOf(rec, f, time.Duration(c.Fleet.QuietAfter), now)
		if e.Kind == "" && rec.Source == config.ClaudeCode && len(f.Dialogs()) > 0 && !hasList(r, rec.Profile, now) {
			e = answeredWithoutList(f, hintsIn(rec.Profile)[rec.PID], now)
		}
		if e.Kind != "" {
			news[key(rec)] = e
		}
	}
	if len(news) == 0 {
		return r
	}
	r, err := roster.Update(p, func(r *roster.Roster) {
		for _, rec := range r.Records {
			if e, found := news[key(rec)]; found {
				rec.Add(e)
			}
		}
	})
	if err != nil {
		clear(read) // This roster is still right, and the next look tries again.
	}
	return r
}

func (read transcripts) newsOf(rec *roster.Record, f roster.Facts, quietAfter time.Duration, now roster.Moment) roster.Event {
	if !hook.MayEndUntold(rec, f) {
		delete(read, rec.Transcript)
		return roster.Event{}
	}
	info, err := os.Stat(rec.Transcript)
	if err != nil {
		return roster.Event{}
	}
	state := files.Stamp(info) + f.Heard.Awake.String()
	if read[rec.Transcript] != state {
		read[rec.Transcript] = state
		if e := hook.ReadTranscript(rec, f, now); e.Kind != "" {
			return e
		}
	}
	// A transcript that grows is a sign of life. It is worth storing only if no hook has given one for a while.
	sinceWritten := max(now.Time.Sub(info.ModTime()), 0)
	if written := now.Add(-sinceWritten); quietAfter > 0 && written.Sub(f.Heard) > quietAfter/10 && rec.Gone.IsZero() {
		return roster.Event{Kind: roster.Life, At: written}
	}
	return roster.Event{}
}
