package fleet

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/window/hook"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/render"
)

// A Report is the fleet at one moment.
type Report struct {
	Summary string `json:"summary"`
	// Members has those who need a person first, in the order of the segment agents.
	Members []roster.Member `json:"members"`
	// Errors has an entry for each source that failed.
	Errors []string `json:"errors"`
}

// report has only the members of the configured sources.
func report(known *roster.Roster, c config.Config, now time.Time) Report {
	r := onTheLine(known, c, now)
	r.Members = slices.DeleteFunc(r.Members, func(m roster.Member) bool { return !slices.Contains(c.Fleet.Sources, m.Source) })
	r.Summary = summarize(r.Members).text
	return r
}

// Survey asks the configured sources for their members. While one fails, its last answer counts for two minutes.
func Survey(ctx context.Context, p paths.Paths) Report {
	c := config.Load(p)
	known := askAll(ctx, p, c)
	return report(known, c, time.Now())
}

func askAll(ctx context.Context, p paths.Paths, c config.Config) *roster.Roster {
	var answers []answer
	for _, s := range allSources() {
		if slices.Contains(c.Fleet.Sources, s.name) {
			answers = append(answers, s.ask(ctx, true))
		}
	}
	known := store(p, answers...)
	return hook.NoteUnspoken(p, known, time.Now())
}

// Status surveys the configured sources and publishes the summary.
func Status(ctx context.Context, p *publish.Publisher) Report {
	r := Survey(ctx, p.Paths)
	// Having found nobody is no news if a source could not be asked.
	if len(r.Members) > 0 || len(r.Errors) == 0 {
		if err := publishSummary(p, summarize(r.Members), true); err != nil {
			r.Errors = append(r.Errors, err.Error())
		}
	}
	return r
}

// String is the report as compact, clean text.
func (r Report) String() string {
	text := "no members\n"
	if len(r.Members) > 0 {
		rows := make([][]string, len(r.Members))
		for i, m := range r.Members {
			rows[i] = []string{m.Name, m.Source, m.State}
			if m.NeedsPerson() {
				rows[i] = append(rows[i], render.Age(time.Since(m.Since)), m.Why(), m.Folder, m.Said)
			}
		}
		text = r.Summary + "\n" + printable.Table(rows, render.Ruler{})
	}
	return strings.TrimSpace(text + printable.Lines("error: ", strings.Join(r.Errors, "\n")))
}

// Known has the members that the line shows, without asking any source. It has no summary.
func Known(p paths.Paths, c config.Config, now time.Time) Report {
	return onTheLine(roster.Read(p, now), c, now)
}

// Current is Known, but asks the sources first unless a watcher keeps the roster up to date.
func Current(ctx context.Context, p paths.Paths) Report {
	c, now := config.Load(p), time.Now()
	known := roster.Read(p, now)
	if files.Age(newLease(p.State).file, now) >= 2*lookEvery || now.Sub(known.Asked).Abs() >= askEvery {
		known = askAll(ctx, p, c)
	}
	return onTheLine(known, c, time.Now())
}

// onTheLine has every member that the segment agents can show. Hooks tell of windows whatever the sources are.
func onTheLine(known *roster.Roster, c config.Config, now time.Time) Report {
	r := Report{Members: []roster.Member{}, Errors: []string{}}
	for _, source := range c.Fleet.Sources {
		if trouble := known.Troubles[source]; trouble != "" {
			r.Errors = append(r.Errors, trouble)
		}
	}
	for _, m := range roster.InOrder(known.Members(now), c.StaleAfter, now) {
		m.Since = m.Since.Truncate(time.Second)
		r.Members = append(r.Members, m)
	}
	return r
}
