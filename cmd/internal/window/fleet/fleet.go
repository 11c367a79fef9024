// Package fleet finds the user's agents and keeps their summary in a topic.
package fleet

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/core"
)

// Topic is the topic that holds the summary.
const Topic = "fleet"

// A Member is one window or agent.
type Member struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	// State is the source's own word, which a later version of it may have added.
	State      string `json:"state"`
	Folder     string `json:"folder"`
	WaitingFor string `json:"waiting_for"`
	// Since is when it entered its state, or when it was first seen in it.
	Since time.Time `json:"since"`

	// id tells members of one name apart.
	id string
}

// Key identifies the member among all sources.
func (m Member) Key() string { return m.Source + " " + m.id + " " + m.Name }

// NeedsPerson reports whether the member waits for someone.
func (m Member) NeedsPerson() bool {
	return slices.Contains([]string{"waiting", "blocked", "verify", "unknown"}, m.State)
}

// A source is one place where members are found.
type source struct {
	name string
	// members returns none and no error if the source is not installed.
	members func(context.Context) ([]Member, error)
	// hint is cheap, and changes when the members may have.
	hint func() string
	// retry is the pause after a failure.
	retry time.Duration
}

func allSources() []source {
	return []source{
		{config.ClaudeCode, claudeMembers, claudeHint, 30 * time.Second},
		{config.ApraFleet, apraMembers, apraHint, 0},
	}
}

func (s source) read(ctx context.Context) ([]Member, error) {
	members, err := s.members(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	for i := range members {
		members[i].Source = s.name
	}
	return members, nil
}

// A summary is empty when there are no members.
type summary struct {
	text  string
	level core.Level
	// names are the first few of those who wait.
	names string
}

const maxNames, maxNameCells = 3, 24

// value is what the topic says.
func (s summary) value() string {
	if s.names == "" {
		return s.text
	}
	return s.text + ": " + s.names
}

func summarize(members []Member) summary {
	if len(members) == 0 {
		return summary{}
	}
	var offline, busy int
	var waiting []string
	for _, m := range members {
		switch {
		case m.State == "offline":
			offline++
		case m.NeedsPerson():
			waiting = append(waiting, printable.Short(m.Name, maxNameCells))
		case m.State == "busy" || m.State == "working":
			busy++
		}
	}
	text := fmt.Sprintf("%d↑", len(members)-offline)
	if offline > 0 {
		text += fmt.Sprintf(" %d↓", offline)
	}
	switch {
	case len(waiting) > 0:
		text = fmt.Sprintf("%s %d waiting", text, len(waiting))
		if len(waiting) > maxNames {
			waiting = append(waiting[:maxNames], "…")
		}
		return summary{text, core.Warn, strings.Join(waiting, ", ")}
	case busy > 0:
		return summary{fmt.Sprintf("%s %d busy", text, busy), core.Info, ""}
	default:
		return summary{text + " idle", core.Info, ""}
	}
}
