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

	"github.com/topicline/topicline/internal/files"
)

// DefaultSize is a new topic's size when nothing else names one.
const DefaultSize = 16

// MaxSize is the largest size that a topic can have.
const MaxSize = 500

const maxNameBytes = 256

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
	// Project is the root of the project that the topic belongs to, or empty.
	Project string `json:"project,omitempty"`
	// Repo, if set, names the repository in whose other worktrees it shows too.
	Repo string `json:"repo,omitempty"`
	// Expect is the time within which its publisher promises an update, or zero.
	Expect Duration `json:"expect,omitempty"`
	// Until is the moment that it counts down to, or zero.
	Until time.Time `json:"until,omitzero"`
	URL   string    `json:"url,omitempty"`
	// Seen is the time of a later update that kept its place in the order, or zero.
	Seen time.Time `json:"last_seen,omitzero"`
	// Since is when it came to have its Level, if that was not at Updated. SinceAt also counts being overdue.
	Since time.Time `json:"since,omitzero"`
	Run   Run       `json:"run,omitzero"`
	// Channel is set on a topic that is shared between machines, and From if someone else published it.
	Channel string `json:"channel,omitempty"`
	From    string `json:"from,omitempty"`

	// Window is the process id of the agent's window that alone shows the topic. A Registry never stores it,
	// because each window has a registry of its own.
	Window int `json:"window,omitempty"`

	// failingSince is the Since of an error that a run with no verdict has covered. It counts again if the next verdict is an error.
	failingSince time.Time
	// unknown is the JSON of the fields that a later release added, each after a comma.
	unknown string
}

// A Run is the command that a value reports on.
type Run struct {
	// ID sorts after that of any run that started earlier.
	ID string `json:"id"`
	// Live is set until the command ends. The topic then outlasts a ttl of
	// under a day, and promises an update every 40 seconds.
	Live bool `json:"live,omitempty"`
	// OwnTTL keeps the topic's ttl from passing on to the next value.
	OwnTTL bool `json:"own_ttl,omitempty"`
}

const liveRunExpect = 40 * time.Second

// LastSeen is the time of the last update of any kind.
func (t Topic) LastSeen() time.Time {
	if t.Seen.After(t.Updated) {
		return t.Seen
	}
	return t.Updated
}

// Overdue reports whether the topic's publisher has missed a promised update.
func (t Topic) Overdue(now time.Time) bool {
	return t.Promise() > 0 && t.Value != "" && now.Sub(t.LastSeen()) > t.Promise()
}

// Promise is the time after its last update at which the topic is overdue, or zero if it never is.
func (t Topic) Promise() time.Duration {
	if t.Run.Live {
		return liveRunExpect
	}
	return time.Duration(t.Expect)
}

// LevelAt is how good or bad the topic is at a time: Error once it is overdue,
// and Info if its level is empty or, after a hand edit, misspelt.
func (t Topic) LevelAt(now time.Time) Level {
	if t.Overdue(now) {
		return Error
	}
	if t.Level != "" {
		if level, err := ParseLevel(string(t.Level)); err == nil {
			return level
		}
	}
	return Info
}

// SinceAt is when the topic came to have the level that it has at a time, however often it has been published since.
func (t Topic) SinceAt(now time.Time) time.Time {
	if t.LevelAt(now) != t.LevelAt(t.LastSeen()) {
		return t.LastSeen().Add(t.Promise())
	}
	if t.Since.IsZero() || t.Since.After(t.LastSeen()) {
		return t.Updated
	}
	return t.Since
}

// Scope says where the topic shows.
func (t Topic) Scope() Scope {
	switch {
	case t.Window != 0:
		return Window
	case t.Project == "":
		return Global
	case t.Repo != "":
		return Repo
	default:
		return Project
	}
}

// Visible returns the topics that show in a project, in the order given: its
// own, and the global ones that they do not hide.
func Visible(topics []Topic, project string) []Topic {
	own := map[string]bool{}
	for _, t := range topics {
		if t.Project != "" && files.SamePath(t.Project, project) {
			own[t.Name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(topics), func(t Topic) bool {
		if t.Project == "" {
			return own[t.Name]
		}
		return !files.SamePath(t.Project, project)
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
	// Repo is Project, and shows in the repository's other worktrees too.
	Repo Scope = "repo"
	// Window is the scope of a topic that has one. A Change cannot have it.
	Window Scope = "window"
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
