package core

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/internal/limits"
	"github.com/topicline/topicline/internal/link"
)

// A Change sets or clears one topic.
type Change struct {
	Topic string
	// Value clears and forgets the topic when it is blank.
	Value string
	// Size, TTL and Expect keep the topic's own when they are nil. A TTL of
	// zero goes back to the registry's, and an Expect of zero or Never ends the promise.
	Size   *int
	TTL    *Duration
	Expect *Duration
	// Level, Until and URL belong to this value alone. An empty Level means Info.
	Level Level
	Until time.Time
	URL   string
	// Scope, when empty, means the topic of this name that Project has, or else Global.
	Scope Scope
	// Project is the root of the caller's project.
	Project string
	// Repo names the repository that Project is a worktree of, for the scope Repo.
	Repo string
	// Run is set when the value reports on a command. The change is skipped if
	// the topic holds the report of a later one.
	Run Run
	// InPlace keeps an existing topic's place in the order.
	InPlace bool
	// OnlyOver, when not empty, skips the change unless the topic holds one
	// of these values. An absent topic holds "".
	OnlyOver []string
	// Stored, if set, is called once the change is stored and before any other
	// writer can go on, so that a record of changes has them in their order.
	Stored func(Receipt)
}

// Clears reports whether the change removes its topic.
func (c Change) Clears() bool { return strings.TrimSpace(c.Value) == "" }

// Validate reports the first thing in the change that Publish would refuse.
func (c Change) Validate() error {
	if err := checkName(strings.TrimSpace(c.Topic)); err != nil {
		return err
	}
	switch {
	case len(c.Value) > limits.ValueBytes:
		return fmt.Errorf("value is %d bytes long; the limit is %s (%d bytes)", len(c.Value), limits.ValueText, limits.ValueBytes)
	case c.Size != nil && (*c.Size < 1 || *c.Size > MaxSize):
		return fmt.Errorf("size is %d; it must be 1 to %d cells", *c.Size, MaxSize)
	case c.TTL != nil && *c.TTL < 0:
		return errors.New("ttl is negative")
	case c.Expect != nil && *c.Expect < 0:
		return errors.New("expect is negative")
	case c.Until.UTC().Year() < 1 || c.Until.UTC().Year() > 9999:
		return errors.New("until is outside the years 1 to 9999")
	case !slices.Contains([]Level{"", Info, OK, Warn, Error}, c.Level):
		return fmt.Errorf("level is %.40q; use info, ok, warn or error", c.Level)
	case !slices.Contains([]Scope{"", Global, Project, Repo}, c.Scope):
		return fmt.Errorf("scope is %.40q; use repo, global or project, or window inside an agent's window", c.Scope)
	case c.Scope == Project && c.Project == "":
		return errors.New("scope is project, but there is no project folder")
	case c.Scope == Repo && (c.Project == "" || c.Repo == ""):
		return errors.New("scope is repo, but this folder is not in a git repository; use scope project")
	case c.URL != "":
		return link.Check(c.URL)
	}
	return nil
}

// skips reports whether the change must leave a topic as it is.
func (c Change) skips(t Topic) bool {
	return len(c.OnlyOver) > 0 && !slices.Contains(c.OnlyOver, t.Value) || c.Run.ID != "" && c.Run.ID < t.Run.ID
}

// applyTo returns the topic with the change made. One that has a Seen keeps its place.
func (c Change) applyTo(before Topic, now time.Time) Topic {
	t := before
	if t.Run.OwnTTL {
		t.TTL = 0
	}
	t.Value, t.Level, t.Until, t.URL, t.Run, t.Seen = c.Value, c.Level, c.Until.UTC(), c.URL, c.Run, now.UTC()
	if !c.InPlace || t.Updated.IsZero() {
		t.Updated, t.Seen = now.UTC(), time.Time{}
	}
	if t.Level == Info {
		t.Level = ""
	}
	if c.Size != nil {
		t.Size = *c.Size
	}
	if c.TTL != nil {
		t.TTL = *c.TTL
	}
	if c.Expect != nil {
		t.Expect = *c.Expect
		if t.Expect == Never {
			t.Expect = 0
		}
	}
	switch c.Scope {
	case Repo:
		t.Repo = c.Repo
	case Project:
		t.Repo = ""
	}
	t.Since, t.failingSince = t.ageAfter(before, now.UTC())
	if t.Since.Equal(t.Updated) {
		t.Since = time.Time{}
	}
	return t
}

// ageAfter returns the Since and the failingSince of a topic that has just replaced another.
func (t Topic) ageAfter(before Topic, now time.Time) (since, failingSince time.Time) {
	if before.Value == "" {
		return now, time.Time{}
	}
	level, was := t.LevelAt(now), before.LevelAt(now)
	since, failingSince = now, before.failingSince
	if level == was {
		since = before.SinceAt(now)
	}
	if was == Error && failingSince.IsZero() {
		failingSince = before.SinceAt(now)
	}
	switch hasNoVerdict := t.Run.ID != "" && level != OK; {
	case level == Error:
		return cmp.Or(failingSince, since), time.Time{}
	case hasNoVerdict:
		return since, failingSince
	default:
		return since, time.Time{}
	}
}
