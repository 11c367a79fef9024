package store

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

// A View decides which topics show in one place.
type View struct {
	projects []string
	launch   string
	window   int
	// repos is looked up only if a topic needs it.
	repos func() []string
}

// NewView is for the project of a run, and the one that its window started in.
func NewView(p paths.Paths) View {
	projects := p.Projects()
	return View{projects, cmp.Or(p.Launch, p.Project), p.Window, sync.OnceValue(func() (ids []string) {
		for _, root := range projects {
			ids = append(ids, repo.Find(root).ID())
		}
		return ids
	})}
}

func has(list []string, path string) bool {
	return slices.ContainsFunc(list, func(other string) bool { return files.SamePath(other, path) })
}

// Owns reports whether a topic is global or of this project or window, and not another worktree's.
func (v View) Owns(t core.Topic) bool {
	if t.Window != 0 {
		return t.Window == v.window
	}
	return t.Project == "" || has(v.projects, t.Project)
}

// Reaches reports whether a topic shows here unless another of its name hides it.
func (v View) Reaches(t core.Topic) bool { return v.Owns(t) || t.Repo != "" && has(v.repos(), t.Repo) }

// distance ranks the topics of one name, from this window's own to none at all.
func (v View) distance(t core.Topic) int {
	switch {
	case t.Name == "":
		return 5
	case t.Window != 0:
		return 0
	case t.Channel != "":
		return 4
	case t.Project == "":
		return 2
	case v.Owns(t):
		return 1
	default:
		return 3
	}
}

// Filter keeps, in place, those of the topics that show. They come newest first.
//
// Other worktrees' topics are labelled, so they all show. Of the rest, one
// shows for each name: a window's hides a project's, which hides a global one, which hides a shared one.
// A check hides nothing, because any command of an agent can bring one about.
func (v View) Filter(topics []core.Topic) []core.Topic {
	if !slices.ContainsFunc(topics, func(t core.Topic) bool { return t.Project != "" || t.Channel != "" || t.Window != 0 }) {
		return topics
	}
	shown := make(map[string]int, len(topics))
	for i := range topics {
		t := &topics[i]
		if newer, found := shown[t.Name]; v.competes(*t) && (!found || v.hides(t, &topics[newer])) {
			shown[t.Name] = i
		}
	}
	kept := topics[:0]
	for i, t := range topics {
		if competes := v.competes(t); competes && shown[t.Name] == i || !competes && v.Reaches(t) {
			kept = append(kept, t)
		}
	}
	return kept
}

func (v View) competes(t core.Topic) bool { return v.Owns(t) && !IsCheck(t) }

// hides reports whether a topic shows in place of a newer one. In a window that
// has moved, only the project that its agent publishes to can do that, so that
// nothing older covers what the agent has just said.
func (v View) hides(older, newer *core.Topic) bool {
	if older.Window != newer.Window {
		return older.Window != 0
	}
	if older.Channel != "" || newer.Channel != "" {
		return older.Channel == "" && older.Value != "" || newer.Channel == "" && newer.Value == ""
	}
	return newer.Project == "" && older.Project != "" && files.SamePath(older.Project, v.launch)
}

// SameTopic reports whether two records are of one topic, perhaps at different times.
func SameTopic(a, b core.Topic) bool {
	return a.Name == b.Name && a.Channel == b.Channel && a.Window == b.Window && files.SamePath(a.Project, b.Project)
}

// Pick returns the topic of a name that shows here and has a value, or a zero one. The
// topics come newest first. Another worktree's counts only if this one has none, and so does a check's.
func (v View) Pick(topics []core.Topic, name string) (found core.Topic) {
	shown := v.Filter(Named(topics, name))
	if slices.ContainsFunc(shown, func(t core.Topic) bool { return t.Value != "" && v.competes(t) }) {
		shown = slices.DeleteFunc(shown, IsCheck)
	}
	for _, t := range shown {
		if t.Value != "" && v.distance(t) < v.distance(found) {
			found = t
		}
	}
	return found
}

// Named returns the topics that have a name.
func Named(topics []core.Topic, name string) (named []core.Topic) {
	for _, t := range topics {
		if t.Name == strings.TrimSpace(name) {
			named = append(named, t)
		}
	}
	return named
}

// Key is a short name for a topic, by which a page or a pane can ask for it.
func Key(t core.Topic) string { return files.Key(t.Name, t.Project, t.Channel, strconv.Itoa(t.Window)) }
