package fleet

import (
	"context"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/publish"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/render"
)

// A Report is the fleet at one moment.
type Report struct {
	Summary string   `json:"summary"`
	Members []Member `json:"members"`
	// Errors has an entry for each source that failed.
	Errors []string `json:"errors"`
}

// Survey asks the named sources for their members.
func Survey(ctx context.Context, sources []string) Report {
	r := Report{Members: []Member{}, Errors: []string{}}
	for _, s := range allSources() {
		if slices.Contains(sources, s.name) {
			members, err := s.read(ctx)
			if r.Members = append(r.Members, members...); err != nil {
				r.Errors = append(r.Errors, err.Error())
			}
		}
	}
	r.Summary = summarize(r.Members).text
	return r
}

// Status surveys the configured sources and publishes the summary.
func Status(ctx context.Context, p *publish.Publisher) Report {
	r := Survey(ctx, p.Site.Load().Fleet.Sources)
	// Having found nobody is no news if a source could not be asked.
	if len(r.Members) > 0 || len(r.Errors) == 0 {
		if err := post(p, summarize(r.Members), true); err != nil {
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
		}
		text = r.Summary + "\n" + say.Table(rows, render.Ruler{})
	}
	return strings.TrimSpace(text + say.Lines("error: ", strings.Join(r.Errors, "\n")))
}
