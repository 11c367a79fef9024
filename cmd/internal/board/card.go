package board

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/link"
	"github.com/topicline/topicline/render"
)

// A record is a topic as GET /topics gives it.
type record struct {
	core.Topic
	Overdue bool `json:"overdue,omitempty"`
}

func newRecord(t core.Topic, now time.Time) record {
	r := record{t, t.Overdue(now)}
	r.Level = t.LevelAt(t.LastSeen())
	return r
}

// A card is a topic as the page needs it.
type card struct {
	record
	Key string `json:"key"`
	// Text is the value without what would act on a terminal, if that differs.
	Text  *string `json:"text,omitempty"`
	Link  string  `json:"link,omitempty"`
	Group group   `json:"group"`
	// Done is how much of the work that the value counts is done, from 0 to 1.
	Done      *float64 `json:"done,omitempty"`
	OutOfDate bool     `json:"out_of_date,omitempty"`
}

// A group is a heading on the page. The kinds come in the order of their ranks.
type group struct {
	Rank  int    `json:"rank"`
	Title string `json:"title"`
	Kind  string `json:"kind"`
	Path  string `json:"path,omitempty"`
}

func keyOf(t core.Topic) string { return files.Key(t.Name, t.Project, t.Channel) }

func newCard(t core.Topic, g group, offline []string, now time.Time) card {
	c := card{record: newRecord(t, now), Key: keyOf(t), Group: g, OutOfDate: slices.Contains(offline, t.Channel)}
	text := printable.Text(t.Value)
	c.Done = progress(text)
	if text != t.Value {
		c.Text = &text
	}
	if link.Check(t.URL) == nil {
		c.Link = t.URL
	}
	return c
}

func groupOf(t core.Topic) group {
	switch {
	case t.Channel != "":
		return group{Rank: 2, Title: render.Clean(cmp.Or(t.From, "This machine")), Kind: "shared with " + render.Clean(t.Channel)}
	case t.Project == "":
		return group{Title: "Everywhere", Kind: "this machine"}
	}
	g := group{Rank: 1, Title: render.Clean(filepath.Base(t.Project)), Kind: "project", Path: render.Clean(t.Project)}
	id := t.Repo
	if id == "" {
		id = repo.Find(t.Project).ID()
	}
	// A repository is named by its git folder, which lies in the main worktree unless it is bare.
	if main := strings.TrimSuffix(strings.TrimSuffix(id, ".git"), string(filepath.Separator)); main != "" && main != t.Project {
		g.Title, g.Kind = render.Clean(filepath.Base(main))+" › "+g.Title, "worktree"
	}
	return g
}

// progressPattern finds 41/50 or 82%, but not a part of a date, a path or a longer number.
var progressPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^\w/.+-])(?:(\d+) ?/ ?(\d+)(?:$|[^\w/])|(\d+(?:\.\d+)?) ?%)`)
})

func progress(text string) *float64 {
	if !strings.ContainsAny(text, "/%") {
		return nil
	}
	for _, match := range progressPattern().FindAllStringSubmatch(text, 4) {
		done, _ := strconv.ParseFloat(cmp.Or(match[1], match[3]), 64)
		if total, err := strconv.ParseFloat(cmp.Or(match[2], "100"), 64); err == nil && total > 0 && done <= total {
			return new(done / total)
		}
	}
	return nil
}

// An agent is a member of the fleet that waits for a person.
type agent struct {
	Key    string    `json:"key"`
	Name   string    `json:"name"`
	Why    string    `json:"why"`
	Folder string    `json:"folder"`
	Since  time.Time `json:"since"`
}

func waitingAgents(members []fleet.Member) (agents []agent) {
	for _, m := range members {
		if m.NeedsPerson() {
			agents = append(
				agents,
				agent{files.Key(m.Key()), render.Clean(m.Name), render.Clean(cmp.Or(m.WaitingFor, m.State)), render.Clean(m.Folder), m.Since},
			)
		}
	}
	return agents
}
