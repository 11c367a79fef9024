package store

import (
	"cmp"
	"slices"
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
	// repos is looked up only if a topic needs it.
	repos func() []string
}

// NewView is for the project of a run, and the one that its window started in.
func NewView(p paths.Paths) View {
	projects := p.Projects()
	return View{projects, cmp.Or(p.Launch, p.Project), sync.OnceValue(func() (ids []string) {
		for _, root := range projects {
			ids = append(ids, repo.Find(root).ID())
		}
		return ids
	})}
}

func has(list []string, path string) bool {
	return slices.ContainsFunc(list, func(other string) bool { return files.SamePath(other, path) })
}

// Owns reports whether a topic is global or of this project, and not another worktree's.
func (v View) Owns(t core.Topic) bool { return t.Project == "" || has(v.projects, t.Project) }

// Reaches reports whether a topic shows here unless another of its name hides it.
func (v View) Reaches(t core.Topic) bool { return v.Owns(t) || t.Repo != "" && has(v.repos(), t.Repo) }

// Distance ranks the topics of one name, from this project's own to none at all.
func (v View) Distance(t core.Topic) int {
	return slices.Index(
		[]bool{t.Project != "" && v.Owns(t), t.Name != "" && t.Project == "" && t.Channel == "", t.Project != "", t.Name != "", true},
		true,
	)
}

// Filter keeps, in place, those of the topics that show. They come newest first.
//
// Other worktrees' topics are labelled, so they all show. Of the rest, one
// shows for each name: a project's hides a global one, which hides a shared one.
func (v View) Filter(topics []core.Topic) []core.Topic {
	if !slices.ContainsFunc(topics, func(t core.Topic) bool { return t.Project != "" || t.Channel != "" }) {
		return topics
	}
	shown := make(map[string]int, len(topics))
	for i := range topics {
		t := &topics[i]
		if newer, found := shown[t.Name]; v.Owns(*t) && (!found || v.hides(t, &topics[newer])) {
			shown[t.Name] = i
		}
	}
	kept := topics[:0]
	for i, t := range topics {
		if owned := v.Owns(t); owned && shown[t.Name] == i || !owned && v.Reaches(t) {
			kept = append(kept, t)
		}
	}
	return kept
}

// hides reports whether a topic shows in place of a newer one. In a window that
// has moved, only the project that its agent publishes to can do that, so that
// nothing older covers what the agent has just said.
func (v View) hides(older, newer *core.Topic) bool {
	if older.Channel != "" || newer.Channel != "" {
		return older.Channel == "" && older.Value != "" || newer.Channel == "" && newer.Value == ""
	}
	return newer.Project == "" && older.Project != "" && files.SamePath(older.Project, v.launch)
}
