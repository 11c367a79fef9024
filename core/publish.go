package core

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/limits"
)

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
//
// A zero now means the time at which this writer gets its turn, which is
// right however long it was held up. That holds for every method that writes.
func (r Registry) Publish(c Change, now time.Time) (receipt Receipt, err error) {
	if err := c.Validate(); err != nil {
		return receipt, err
	}
	name := strings.TrimSpace(c.Topic)
	receipt.SetAside, err = r.update(now, func(topics []Topic, now time.Time) ([]Topic, error) {
		ownExists := c.Project != "" && slices.ContainsFunc(topics, named(name, c.Project))
		project := ""
		if c.Scope == Project || c.Scope == Repo || c.Scope == "" && ownExists {
			project = c.Project
		}
		receipt.Hidden = ownExists && project == ""

		next := Topic{Name: name, Project: project, Size: r.size()}
		place := slices.IndexFunc(topics, named(name, project))
		if place >= 0 {
			receipt.Before, next = topics[place], topics[place]
		}
		if c.skips(next) {
			receipt.After = receipt.Before
			return topics, nil
		}
		topics = slices.DeleteFunc(topics, named(name, project))
		if c.Clears() {
			return topics, nil
		}
		if place < 0 && len(topics) >= limits.Topics {
			return nil, errFull
		}
		receipt.After = c.applyTo(next, now)
		if !receipt.After.Seen.IsZero() {
			return slices.Insert(topics, place, receipt.After), nil
		}
		return prepend(topics, receipt.After), nil
	}, func() {
		if c.Stored != nil {
			c.Stored(receipt)
		}
	})
	return receipt, err
}

// Register removes what has expired, and adds a global topic with no value
// unless it exists or the registry is full.
func (r Registry) Register(name string, now time.Time) (receipt Receipt, err error) {
	if err := checkName(name); err != nil {
		return receipt, err
	}
	receipt.SetAside, err = r.update(now, func(topics []Topic, now time.Time) ([]Topic, error) {
		if i := slices.IndexFunc(topics, named(name, "")); i >= 0 {
			receipt.Before, receipt.After = topics[i], topics[i]
		} else if len(topics) < limits.Topics {
			receipt.After = Topic{Name: name, Size: r.size(), Updated: now.UTC()}
			topics = prepend(topics, receipt.After)
		}
		return topics, nil
	}, func() {})
	return receipt, err
}

// Clear removes, in one write, the topics that choose picks from all the live ones.
func (r Registry) Clear(choose func(live []Topic) []Topic, now time.Time) (cleared []Topic, err error) {
	err = r.Edit(func(live []Topic) []Topic {
		cleared = choose(slices.Clone(live))
		return slices.DeleteFunc(live, func(t Topic) bool { return slices.Contains(cleared, t) })
	}, func() {}, now)
	if err != nil {
		return nil, err
	}
	return cleared, nil
}

// Edit replaces the live topics, in one write, with what change makes of them. It is for removing topics and for
// putting back ones that were read from the registry, so it checks no values. If anything
// has changed, stored is called as Change.Stored is.
func (r Registry) Edit(change func(live []Topic) []Topic, stored func(), now time.Time) error {
	if _, err := r.load(); err != nil {
		return err // Setting a corrupt file aside would remove more than was chosen.
	}
	_, err := r.update(now, func(topics []Topic, _ time.Time) ([]Topic, error) {
		most := max(len(topics), limits.Topics)
		topics = change(topics)
		if len(topics) > most {
			return nil, errFull
		}
		slices.SortStableFunc(topics, newestFirst)
		return topics, nil
	}, stored)
	return err
}

var errFull = errors.New("the registry is at its limit of " + strconv.Itoa(limits.Topics) + " live topics; clear some first")

func newestFirst(a, b Topic) int { return b.Updated.Compare(a.Updated) }

func named(name, project string) func(Topic) bool {
	return func(t Topic) bool { return t.Name == name && files.SamePath(t.Project, project) }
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
