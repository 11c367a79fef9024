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

func report(known *roster.Roster, c config.Config, now time.Time) Report {
	r := Report{Members: []roster.Member{}, Errors: []string{}}
	for _, source := range c.Fleet.Sources {
		if trouble := known.Troubles[source]; trouble != "" {
			r.Errors = append(r.Errors, trouble)
		}
	}
	for _, m := range roster.InOrder(known.Members(now), c.StaleAfter, now) {
		if slices.Contains(c.Fleet.Sources, m.Source) {
			m.Since = m.Since.Truncate(time.Second)
			r.Members = append(r.Members, m)
		}
	}
	r.Summary = summarize(r.Members).text
	return r
}

// Survey asks the configured sources for their members. While one fails, its last answer counts for two minutes.
func Survey(ctx context.Context, p paths.Paths) Report {
	c := config.Load(p)
	var answers []answer
	for _, s := range allSources() {
		if slices.Contains(c.Fleet.Sources, s.name) {
			answers = append(answers, s.ask(ctx, true))
		}
	}
	known, now := store(p, answers...), time.Now()
	return report(hook.NoteUnspoken(p, known, now), c, now)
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

// Known is what the roster has, without asking any source.
func Known(p paths.Paths, c config.Config, now time.Time) Report {
	return report(roster.Read(p, now), c, now)
}

// Current is Survey, unless a watcher keeps the roster up to date. It then answers at once.
func Current(ctx context.Context, p paths.Paths) Report {
	now := time.Now()
	if known := roster.Read(p, now); files.Age(newLease(p.State).file, now) < 2*lookEvery && now.Sub(known.Asked).Abs() < askEvery {
		return report(known, config.Load(p), now)
	}
	return Survey(ctx, p)
}
