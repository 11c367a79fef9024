package fleet

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/terminal"
	"github.com/topicline/topicline/render"
)

// A Report is the windows at one moment.
type Report struct {
	Summary string `json:"summary"`
	// Windows has those who need a person first, in the order of the segment agents.
	Windows []roster.Window `json:"members"`
	// Errors has an entry for each source that failed.
	Errors []string `json:"errors"`
	// Unknown says what cannot be known, each with its cure. While it has any, nothing may claim that nobody needs a person.
	Unknown []string `json:"unknown"`
	// Unfinished has the windows that have ended in the middle of a turn.
	Unfinished []roster.Window `json:"-"`

	missingRemotes []string
}

// Asking says which sources Look asks before it answers.
type Asking int

const (
	// AskNone waits for nothing. It is for a reader that keeps the watcher running.
	AskNone Asking = iota
	// AskHere is AskDue for this machine alone. The remotes' windows are those that were last heard of.
	AskHere
	// AskDue asks only a source whose last answer is in doubt, which is rare while the watcher runs.
	AskDue
	// AskAll is for a caller who wants to know that the sources work.
	AskAll
)

// Look is the one way to learn who needs a person. Only the status line, which has no time for it, reads the roster's summary instead.
func Look(ctx context.Context, p paths.Paths, c config.Config, asking Asking) Report {
	r := roster.Read(p, roster.Now())
	if asking == AskNone {
		return report(r, c, roster.Now())
	}
	remotes := make(chan bool)
	go func(r *roster.Roster) { remotes <- asking != AskHere && askRemotes(ctx, p, r, c) }(r)
	for _, s := range sources(r, c) {
		if asking == AskAll || s.isDue(r, roster.Now()) {
			r, _ = s.ask(ctx, p, r) // An answer that cannot be stored is still right.
		}
	}
	if <-remotes {
		r = roster.Read(p, roster.Now())
	}
	r = transcripts{}.noteUntold(p, r, c, roster.Now())
	if windows := r.Windows(roster.Now()); len(windows) > 1 {
		r, _ = noteSights(p, r, windows, terminal.Look(ctx, p, Places(windows)))
	}
	return report(r, c, roster.Now())
}

func report(r *roster.Roster, c config.Config, now roster.Moment) Report {
	windows := append([]roster.Window{}, inOrder(r, c, now)...)
	for i, w := range windows {
		windows[i].Since = w.Since.UTC().Truncate(time.Second)
	}
	made := Report{Summary: summarize(windows).text, Windows: windows, Unfinished: r.Unfinished(), Errors: []string{}, Unknown: []string{}}
	made.missingRemotes = missingRemotes(r, c, now)
	made.Unknown = append(made.Unknown, r.Losses()...)
	made.Unknown = append(made.Unknown, unknownOfClaude(r, c, now)...)
	for _, a := range r.Recent(now) {
		isKnownRemote := a.Source == roster.Remote && c.Remotes[a.Profile] != nil
		isConfigured := isKnownRemote || slices.Contains(c.Fleet.Sources, a.Source)
		if isConfigured && a.Trouble != "" && !slices.Contains(made.Errors, a.Trouble) {
			made.Errors = append(made.Errors, a.Trouble)
		} else if isConfigured {
			made.Unknown = append(made.Unknown, a.Notes...)
			made.Unfinished = append(made.Unfinished, a.Unfinished...)
		}
	}
	noteUnasked := func(name string, last roster.Answer) {
		if now.Sub(last.Asked) > 2*askEvery || last.Asked.IsZero() {
			made.Unknown = append(made.Unknown, name+" has not answered yet; run topicline doctor if this stays")
		}
	}
	for _, s := range sources(r, c) {
		noteUnasked(s.name, r.LastAnswer(s.name, s.profile))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Remotes)) {
		noteUnasked(name, r.LastAnswer(roster.Remote, name))
	}
	return made
}

func inOrder(r *roster.Roster, c config.Config, now roster.Moment) []roster.Window {
	windows := slices.DeleteFunc(r.Windows(now), func(w roster.Window) bool { return w.Remote != "" && c.Remotes[w.Remote] == nil })
	return roster.InOrder(windows, roster.Limits{StaleAfter: c.StaleAfter, QuietAfter: c.Fleet.QuietAfter}, now)
}

// Chosen leaves out the windows whose source is not under [fleet] in the config.
func (r Report) Chosen(c config.Config) Report {
	r.Windows = chosen(r.Windows, c)
	r.Summary = summarize(r.Windows).text
	return r
}

func chosen(windows []roster.Window, c config.Config) []roster.Window {
	return slices.DeleteFunc(slices.Clone(windows), func(w roster.Window) bool {
		return w.Remote == "" && !slices.Contains(c.Fleet.Sources, w.Source)
	})
}

// IsCalm reports whether it is known that nobody needs a person.
func (r Report) IsCalm() bool {
	return len(r.Errors)+len(r.Unknown) == 0 && !slices.ContainsFunc(r.Windows, roster.Window.NeedsPerson)
}

// String is the report as compact, clean text.
func (r Report) String() string {
	text := "no members\n"
	if len(r.Windows) > 0 {
		rows := make([][]string, len(r.Windows))
		for i, w := range r.Windows {
			rows[i] = []string{w.Name, w.Source, w.State}
			if w.NeedsPerson() {
				rows[i] = append(rows[i], render.Age(time.Since(w.Since)), w.Why(), w.Folder, w.Words())
			}
		}
		text = r.Summary + "\n" + printable.Table(rows, render.Ruler{})
	}
	text += printable.Lines("error: ", strings.Join(r.Errors, "\n"))
	if !slices.ContainsFunc(r.Windows, roster.Window.Waits) {
		text += printable.Lines("unknown: ", strings.Join(r.Unknown, "\n"))
	}
	return strings.TrimSpace(text)
}
