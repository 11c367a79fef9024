// Package store gives the topics as the user's settings show them.
package store

import (
	"errors"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/team/autosync"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/cmd/internal/text/glob"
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

// OpenWithProject is Open with the project's file laid over the user's, as for drawing.
func OpenWithProject(p paths.Paths) Store { return Store{p, config.LoadWithProject(p)} }

// Reader is the registry for reading. While the config has a mistake, nothing expires.
func (s Store) Reader() core.Registry {
	return core.Registry{Path: s.Paths.Registry(), Size: s.Config.Size, TTL: s.Config.Expiry()}
}

// Writer is the registry for writing. What it removes has expired by the
// user's own config, so that a shorter ttl from --config only hides.
func (s Store) Writer() core.Registry {
	registry := s.Reader()
	if s.Paths.Override != "" && s.Config.Err == nil {
		user := config.Load(paths.Paths{UserConfig: s.Paths.UserConfig})
		registry.TTL = max(s.Config.TTL, user.TTL)
		if user.Err != nil {
			registry.TTL = 0
		}
	}
	return registry
}

// All returns the live topics of every project, window and shared channel, newest first.
func (s Store) All(now time.Time) ([]core.Topic, error) {
	windows, _ := s.Paths.WindowFolders(0)
	return s.read(windows, now)
}

// merge makes one list of two that are newest first.
func merge(a, b []core.Topic) []core.Topic {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	all := make([]core.Topic, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if b[0].Updated.After(a[0].Updated) {
			all, b = append(all, b[0]), b[1:]
		} else {
			all, a = append(all, a[0]), a[1:]
		}
	}
	return append(append(all, a...), b...)
}

// CatchUp is for a command that reads once. It gives the shared topics a moment
// to become current, and says if they are not.
func (s Store) CatchUp() error { return autosync.Await(s.Paths, s.Config) }

// Visible returns the live topics that show here, newest first.
func (s Store) Visible(now time.Time) ([]core.Topic, error) {
	var own map[int]string
	if s.Paths.Window != 0 {
		own, _ = s.Paths.WindowFolders(s.Paths.Window)
	}
	topics, err := s.read(own, now)
	return NewView(s.Paths).Filter(topics), err
}

// Find returns the topic of a name that shows here and has a value.
func (s Store) Find(name string, now time.Time) (found core.Topic, ok bool, err error) {
	topics, err := s.All(now)
	found = NewView(s.Paths).Pick(topics, name)
	return found, found.Name != "", err
}

// ByKey returns the topic that has a Key and a value, in any project.
func (s Store) ByKey(key string, now time.Time) (core.Topic, bool) {
	topics, _ := s.All(now) // Whoever listed the keys has reported any trouble.
	for _, t := range topics {
		if t.Value != "" && Key(t) == key {
			return t, true
		}
	}
	return core.Topic{}, false
}

// Options are the settings for drawing these topics in a given width.
func (s Store) Options(columns int) render.Options {
	options := s.Config.Options(columns)
	options.Projects = s.Paths.Projects()
	options.Offline = slices.DeleteFunc(s.Config.Shared(), func(name string) bool { return !mirror.Of(s.Paths, name).OutOfDate(time.Now()) })
	return options
}

// read leaves out the topics of all windows but those whose folders it is given.
func (s Store) read(windows map[int]string, now time.Time) ([]core.Topic, error) {
	topics, err := s.Reader().Read(now)
	for pid, folder := range windows {
		own, readErr := InWindow(s.Reader(), folder).Read(now)
		for i := range own {
			own[i].Window = pid
		}
		topics, err = merge(topics, own), errors.Join(err, readErr)
	}
	for _, name := range s.Config.Shared() {
		show := s.Config.Channels[name].Show
		shared := mirror.Of(s.Paths, name).Read(s.Reader(), now)
		if !slices.Contains(show, "*") {
			shared = slices.DeleteFunc(shared, func(t core.Topic) bool { return !glob.Match(show, t.Name) })
		}
		for i := range shared {
			shared[i].Channel = name
		}
		topics = merge(topics, shared)
	}
	return topics, err
}

// InWindow returns the registry in a window's folder, with the settings of another.
func InWindow(like core.Registry, folder string) core.Registry {
	like.Path = paths.RegistryIn(folder)
	return like
}
