// Package fleet finds the user's agents and keeps their summary in a topic.
package fleet

import (
	"context"
	"fmt"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/core"
)

// Topic is the topic that holds the summary.
const Topic = "fleet"

// A Member is one window or agent.
type Member struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	// State is the source's own word, which a later version of it may have added.
	State string `json:"state"`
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

// A summary is the topic's value. It is empty when there are no members.
type summary struct {
	text  string
	level core.Level
}

func summarize(members []Member) summary {
	if len(members) == 0 {
		return summary{}
	}
	var offline, waiting, busy int
	for _, m := range members {
		switch m.State {
		case "offline":
			offline++
		case "waiting", "blocked", "verify", "unknown":
			waiting++
		case "busy", "working":
			busy++
		}
	}
	text := fmt.Sprintf("%d↑", len(members)-offline)
	if offline > 0 {
		text += fmt.Sprintf(" %d↓", offline)
	}
	switch {
	case waiting > 0:
		return summary{fmt.Sprintf("%s %d waiting", text, waiting), core.Warn}
	case busy > 0:
		return summary{fmt.Sprintf("%s %d busy", text, busy), core.Info}
	default:
		return summary{text + " idle", core.Info}
	}
}
