// Package core keeps topics: short named values that live in one file, shared
// by many processes, until they are cleared or expire.
package core

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// DefaultSize is a new topic's size when nothing else names one.
const DefaultSize = 16

// MaxSize is the largest size that a topic can have.
const MaxSize = 500

const (
	maxNameBytes  = 256
	maxValueBytes = 4 << 10
	maxTopics     = 1000
)

// A Topic is one record of the registry.
type Topic struct {
	Name string `json:"topic"`
	// Value is stored whole, however little of it Size lets through.
	Value string `json:"value"`
	// Size is the most terminal cells that the value may take.
	Size    int       `json:"size"`
	Updated time.Time `json:"last_updated"`
	// Level is empty for Info.
	Level Level `json:"level,omitempty"`
	// TTL is zero when the registry's applies.
	TTL Duration `json:"ttl,omitempty"`
	// Project is the root of the only project that shows this topic, or empty.
	Project string `json:"project,omitempty"`
}

// Scope says where the topic shows.
func (t Topic) Scope() Scope {
	if t.Project == "" {
		return Global
	}
	return Project
}

// Visible returns the topics that show in a project, in the order given: its
// own, and the global ones that they do not hide.
func Visible(topics []Topic, project string) []Topic {
	own := map[string]bool{}
	for _, t := range topics {
		if t.Project != "" && t.Project == project {
			own[t.Name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(topics), func(t Topic) bool {
		if t.Project == "" {
			return own[t.Name]
		}
		return t.Project != project
	})
}

// A Level says how good or bad a value is. Formatters choose the colours.
type Level string

// The levels.
const (
	Info  Level = "info"
	OK    Level = "ok"
	Warn  Level = "warn"
	Error Level = "error"
)

// ParseLevel reads a level's name in any letter case.
func ParseLevel(s string) (Level, error) {
	switch level := Level(strings.ToLower(strings.TrimSpace(s))); level {
	case Info, OK, Warn, Error:
		return level, nil
	default:
		return "", fmt.Errorf("%.40q is not a level; use info, ok, warn or error", s)
	}
}

// A Scope says where a topic shows.
type Scope string

// The scopes.
const (
	Global  Scope = "global"
	Project Scope = "project"
)

func checkName(name string) error {
	switch {
	case name == "":
		return errors.New("topic is empty; give it a short name, such as ci")
	case len(name) > maxNameBytes:
		return fmt.Errorf("topic is %d bytes long; the limit is %d bytes", len(name), maxNameBytes)
	case !utf8.ValidString(name):
		return fmt.Errorf("topic %q is not UTF-8 text", name)
	case strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("topic %q has a control character; use plain text on one line", name)
	}
	return nil
}
