package fleet

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/window/roster"
)

// Without a hint, only asking can tell of Esc. A silent turn is asked about after firstSilence, and then once in each laterSilence.
const firstSilence, laterSilence = 1500 * time.Millisecond, 10 * time.Second

// hintsIn has, by process id, the time of the file that Claude Code touches at each change to a window.
func hintsIn(profile string) map[int]time.Time {
	hints := map[int]time.Time{}
	entries, _ := os.ReadDir(filepath.Dir(roster.SessionFile(profile, 0)))
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		pid, _ := strconv.Atoi(name)
		if info, err := entry.Info(); isJSON && pid > 0 && err == nil {
			hints[pid] = info.ModTime()
		}
	}
	return hints
}

// claudeDoubts returns a sign for each thing that the hooks of a profile's windows do not explain.
func claudeDoubts(r *roster.Roster, profile string, hints map[int]time.Time, now roster.Moment) []string {
	doubts := []string{fmt.Sprint(slices.Sorted(maps.Keys(hints)))}
	unhooked := maps.Clone(hints)
	for _, rec := range r.Records {
		f := rec.Facts()
		if rec.Source != config.ClaudeCode || rec.Profile != profile || !rec.Gone.IsZero() || f.Heard.IsZero() || f.Closed {
			continue
		}
		touched, hasHint := hints[rec.PID]
		delete(unhooked, rec.PID)
		silence := now.Sub(f.Heard)
		isExplained := f.Explain(touched) && (now.IsSteadySince(f.Stepped) || touched.Equal(f.Listing.Touched) || f.Stepped.IsZero())
		switch {
		case f.Listing.At.IsZero():
			doubts = append(doubts, fmt.Sprint(rec.ID, touched.UnixNano()))
		case hasHint && !isExplained:
			doubts = append(doubts, fmt.Sprint(rec.ID, touched.UnixNano(), f.Heard.Awake, f.Listing.At.Awake))
		case !hasHint && silence > firstSilence && (f.Working || len(f.Dialogs()) > 0):
			doubts = append(doubts, fmt.Sprint(rec.ID, f.Heard.Awake, int(silence/laterSilence)))
		}
	}
	for pid, touched := range unhooked {
		doubts = append(doubts, fmt.Sprint(pid, touched.UnixNano()))
	}
	return doubts
}

func hasList(r *roster.Roster, profile string, now roster.Moment) bool {
	last := r.LastAnswer(config.ClaudeCode, profile)
	return last.HasList && now.Sub(last.Asked) < 2*askEvery
}

// answeredWithoutList returns the end of a window's one dialog, if its hint has been touched since and no list can say why.
// No hook tells of an approval until the tool has ended, which can take minutes.
func answeredWithoutList(f roster.Facts, touched time.Time, now roster.Moment) roster.Event {
	dialogs := f.Dialogs()
	if len(dialogs) != 1 || !now.IsSteadySince(f.Heard) {
		return roster.Event{}
	}
	d := dialogs[0]
	// On a busy machine, the touch that tells of the dialog itself can be late. Any of these can be the latest once the clock has been set.
	sinceHooks := min(touched.Sub(f.Heard.Time), touched.Sub(f.Stepped.Time), touched.Sub(d.Asked.Time))
	if sinceHooks <= 1500*time.Millisecond || now.Time.Sub(touched) <= roster.HookLag {
		return roster.Event{}
	}
	at := now.Add(touched.Sub(now.Time))
	return roster.Event{Kind: roster.DialogEnd, Inferred: true, At: at, Agent: d.Agent, Call: d.ID, Tool: d.Tool, Text: d.Text}
}
