package core

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Change sets or clears one topic.
type Change struct {
	Topic string
	// Value clears and forgets the topic when it is blank.
	Value string
	// Size and TTL keep the topic's own when they are nil. A TTL of zero
	// goes back to the registry's.
	Size *int
	TTL  *Duration
	// Level belongs to this value alone. Empty means Info.
	Level Level
	// Scope, when empty, means the topic of this name that shows in Project,
	// or else Global.
	Scope Scope
	// Project is the root of the caller's project.
	Project string
	// OnlyOver, when not empty, skips the change unless the topic holds one
	// of these values. An absent topic holds "".
	OnlyOver []string
}

// Clears reports whether the change removes its topic.
func (c Change) Clears() bool { return strings.TrimSpace(c.Value) == "" }

// Validate reports the first thing in the change that Publish would refuse.
func (c Change) Validate() error {
	if err := checkName(strings.TrimSpace(c.Topic)); err != nil {
		return err
	}
	switch {
	case len(c.Value) > maxValueBytes:
		return fmt.Errorf("value is %d bytes long; the limit is 4 KiB (%d bytes)", len(c.Value), maxValueBytes)
	case c.Size != nil && (*c.Size < 1 || *c.Size > MaxSize):
		return fmt.Errorf("size is %d; it must be 1 to %d cells", *c.Size, MaxSize)
	case c.TTL != nil && *c.TTL < 0:
		return errors.New("ttl is negative")
	case !slices.Contains([]Level{"", Info, OK, Warn, Error}, c.Level):
		return fmt.Errorf("level is %.40q; use info, ok, warn or error", c.Level)
	case !slices.Contains([]Scope{"", Global, Project}, c.Scope):
		return fmt.Errorf("scope is %.40q; use global or project", c.Scope)
	case c.Scope == Project && c.Project == "":
		return errors.New("scope is project, but there is no project folder")
	}
	return nil
}

// A Receipt says what a write did.
type Receipt struct {
	// Before and After are zero where the topic did not exist.
	Before, After Topic
	// Hidden is set when the topic is global, and the caller's project has
	// its own of that name.
	Hidden bool
	// SetAside is the new name of a corrupt registry that the write found.
	SetAside string
}

// Publish applies a change, and removes what has expired. Once it returns
// without an error, neither another writer nor a kill can lose the change.
func (r Registry) Publish(c Change, now time.Time) (receipt Receipt, err error) {
	if err := c.Validate(); err != nil {
		return receipt, err
	}
	name := strings.TrimSpace(c.Topic)
	receipt.SetAside, err = r.update(now, func(topics []Topic) ([]Topic, error) {
		ownExists := c.Project != "" && slices.ContainsFunc(topics, named(name, c.Project))
		project := ""
		if c.Scope == Project || c.Scope == "" && ownExists {
			project = c.Project
		}
		receipt.Hidden = ownExists && project == ""

		next := Topic{Name: name, Project: project, Size: r.size()}
		if i := slices.IndexFunc(topics, named(name, project)); i >= 0 {
			receipt.Before, next = topics[i], topics[i]
		}
		if len(c.OnlyOver) > 0 && !slices.Contains(c.OnlyOver, next.Value) {
			receipt.After = receipt.Before
			return topics, nil
		}
		topics = slices.DeleteFunc(topics, named(name, project))
		if c.Clears() {
			return topics, nil
		}
		if receipt.Before.Name == "" && len(topics) >= maxTopics {
			return nil, fmt.Errorf("the registry is at its limit of %d live topics; clear some first", maxTopics)
		}
		receipt.After = c.applyTo(next, now)
		return prepend(topics, receipt.After), nil
	})
	return receipt, err
}

// Register removes what has expired, and adds a global topic with no value
// unless it exists or the registry is full.
func (r Registry) Register(name string, now time.Time) (receipt Receipt, err error) {
	if err := checkName(name); err != nil {
		return receipt, err
	}
	receipt.SetAside, err = r.update(now, func(topics []Topic) ([]Topic, error) {
		if i := slices.IndexFunc(topics, named(name, "")); i >= 0 {
			receipt.Before, receipt.After = topics[i], topics[i]
		} else if len(topics) < maxTopics {
			receipt.After = Topic{Name: name, Size: r.size(), Updated: now.UTC()}
			topics = prepend(topics, receipt.After)
		}
		return topics, nil
	})
	return receipt, err
}

func named(name, project string) func(Topic) bool {
	return func(t Topic) bool { return t.Name == name && t.Project == project }
}

func (c Change) applyTo(t Topic, now time.Time) Topic {
	t.Value, t.Level, t.Updated = c.Value, c.Level, now.UTC()
	if t.Level == Info {
		t.Level = ""
	}
	if c.Size != nil {
		t.Size = *c.Size
	}
	if c.TTL != nil {
		t.TTL = *c.TTL
	}
	return t
}

// prepend makes t the newest topic even if the clock tied or stepped back.
// It moves the others' times back, in order. Moving t's forward instead would
// let one record from the future keep every later topic from expiring.
func prepend(topics []Topic, t Topic) []Topic {
	topics = slices.Insert(topics, 0, t)
	for i := 1; i < len(topics) && !topics[i].Updated.Before(topics[i-1].Updated); i++ {
		topics[i].Updated = topics[i-1].Updated.Add(-time.Nanosecond)
	}
	return topics
}
