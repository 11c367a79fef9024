// Package status has the one shape of what a publish says.
//
// The history, the channels, the outbox and the bucket embed Status, so a field that is added here
// travels with all of them. TestEveryFieldTravelsEveryRoute in e2e fails until the other routes have it too.
package status

import (
	"cmp"
	"strings"
	"time"

	"github.com/topicline/topicline/core"
)

// A Status is what belongs to one value. Unlike size, ttl and expect, none of it carries over to the next value.
type Status struct {
	// Value is empty for a clear.
	Value string     `json:"value"`
	Level core.Level `json:"level,omitempty"`
	URL   string     `json:"url,omitempty"`
	Until time.Time  `json:"until,omitzero"`
}

// Of returns a topic's status. A topic with no value has nothing else either.
func Of(t core.Topic) Status {
	if strings.TrimSpace(t.Value) == "" {
		return Status{}
	}
	s := Status{t.Value, t.Level, t.URL, t.Until.UTC()}
	if s.Level == core.Info {
		s.Level = ""
	}
	return s
}

// OfChange returns the status that a change sets.
func OfChange(c core.Change) Status {
	return Of(core.Topic{Value: c.Value, Level: c.Level, URL: c.URL, Until: c.Until})
}

// On returns a topic with this status in place of its own.
func (s Status) On(t core.Topic) core.Topic {
	t.Value, t.Level, t.URL, t.Until = s.Value, s.Level, s.URL, s.Until
	return t
}

// WithLevel spells out the level info, for the formats in which every record has a level.
func (s Status) WithLevel() Status {
	s.Level = cmp.Or(s.Level, core.Info)
	return s
}
