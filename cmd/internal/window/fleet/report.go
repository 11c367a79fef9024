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
	"github.com/topicline/topicline/render"
)

// A Report is the fleet at one moment.
type Report struct {
	Summary string   `json:"summary"`
	Members []Member `json:"members"`
	// Errors has an entry for each source that failed.
	Errors []string `json:"errors"`
}

// Survey asks the configured sources for their members, and lists the longest wait first.
func Survey(ctx context.Context, p paths.Paths) Report {
	sources := config.Load(p).Fleet.Sources
	r := Report{Members: []Member{}, Errors: []string{}}
	for _, s := range allSources() {
		if slices.Contains(sources, s.name) {
			members, err := s.read(ctx)
			if err != nil {
				r.Errors = append(r.Errors, err.Error())
				continue
			}
			noteSince(p.Cache, s.name, members, time.Now())
			r.Members = append(r.Members, members...)
		}
	}
	slices.SortStableFunc(r.Members, byLongestWait)
	r.Summary = summarize(r.Members).text
	return r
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
				rows[i] = append(rows[i], render.Age(time.Since(m.Since)), m.WaitingFor, m.Folder)
			}
		}
		text = r.Summary + "\n" + printable.Table(rows, render.Ruler{})
	}
	return strings.TrimSpace(text + printable.Lines("error: ", strings.Join(r.Errors, "\n")))
}
