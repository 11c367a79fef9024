// Package store gives the topics as the user's settings show them.
package store

import (
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// A Store is the topics under one reading of the config.
type Store struct {
	Paths  paths.Paths
	Config config.Config
}

// Open reads the user's config as it is at this moment.
func Open(p paths.Paths) Store { return Store{p, config.Load(p)} }

// Reader is the registry for reading. While the config has a mistake, nothing expires.
func (s Store) Reader() core.Registry {
	registry := core.Registry{Path: s.Paths.Registry(), Size: s.Config.Size}
	if s.Config.Err == nil {
		registry.TTL = s.Config.TTL
	}
	return registry
}

// Writer is the registry for writing. What it removes has expired by the
// user's own config, so that a shorter ttl from --config only hides.
func (s Store) Writer() core.Registry {
	registry := s.Reader()
	if s.Paths.Override != "" && s.Config.Err == nil {
		user := config.Load(paths.Paths{UserConfig: s.Paths.UserConfig})
		if registry.TTL = max(s.Config.TTL, user.TTL); user.Err != nil {
			registry.TTL = 0
		}
	}
	return registry
}

// All returns the live topics of every project, newest first.
func (s Store) All(now time.Time) ([]core.Topic, error) { return s.Reader().Read(now) }

// Visible returns the live topics that show here, newest first.
func (s Store) Visible(now time.Time) ([]core.Topic, error) {
	topics, err := s.All(now)
	return NewView(s.Paths).Filter(topics), err
}

// Find returns the topic of a name that shows here and has a value. Another
// worktree's counts only if this one has none.
func (s Store) Find(name string, now time.Time) (found core.Topic, ok bool, err error) {
	topics, err := s.Visible(now)
	view := NewView(s.Paths)
	for _, t := range topics {
		if t.Name == strings.TrimSpace(name) && t.Value != "" && view.Distance(t) < view.Distance(found) {
			found = t
		}
	}
	return found, found.Name != "", err
}

// Options are the settings for drawing these topics in a given width.
func (s Store) Options(columns int) render.Options {
	options := s.Config.Options(columns)
	options.Projects = s.Paths.Projects()
	return options
}
