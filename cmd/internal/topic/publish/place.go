package publish

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

// A place is a registry with its history: the user's own, or a window's.
type place struct {
	core.Registry
	folder string
	// window is zero for the user's own.
	window int
}

func userPlace(s store.Store) place { return place{s.Writer(), s.Paths.State, 0} }

func windowPlace(s store.Store, pid int, folder string) place {
	return place{store.InWindow(s.Writer(), folder), folder, pid}
}

// own returns a topic of this place as a reader of the store sees it.
func (at place) own(t core.Topic) core.Topic {
	if t.Name != "" {
		t.Window = at.window
	}
	return t
}

func (at place) has(name, project string) bool {
	topics, _ := at.Read(time.Now()) // The write that follows reports a broken registry.
	return slices.ContainsFunc(topics, func(t core.Topic) bool { return store.SameTopic(t, core.Topic{Name: name, Project: project}) })
}

var errNoWindow = errors.New("scope is window, but this is not inside an agent's window; use scope project, repo or global")

// placeFor returns where a change goes, and settles its scope. Without a scope
// it goes to the nearest topic of its name, and a new topic gets default_scope.
func placeFor(s store.Store, r Request, change *core.Change) (place, error) {
	pid, at := cmp.Or(r.Window, s.Paths.Window), userPlace(s)
	if folder := s.Paths.WindowFolder(pid); folder != "" {
		if own := windowPlace(s, pid, folder); r.isForWindow() || option(r.Scope) == "" && own.has(change.Topic, "") {
			s.Paths.PrepareWindows()
			change.Scope = core.Global
			return own, nil
		}
	} else if r.isForWindow() {
		return at, InvalidError{errNoWindow}
	}
	if scope := core.Scope(s.Config.DefaultScope); scope != core.Global && change.Scope == "" && !change.Clears() {
		if id := repo.Find(change.Project).ID(); id != "" && !at.has(change.Topic, change.Project) {
			change.Scope, change.Repo = scope, id
		}
	}
	return at, nil
}

// replacedError explains a publish that has taken the place of a global error from another worktree.
func replacedError(s store.Store, project string, write core.Receipt) string {
	was := write.Before
	if was.Level != core.Error || was.Scope() != core.Global || was.Value == write.After.Value {
		return ""
	}
	entries, _ := history.NewReader(s.Paths, time.Time{}).Only(was.Name).Next()
	for _, e := range slices.Backward(entries) {
		if !store.SameTopic(e.AsTopic(), was) || e.Value != was.Value {
			continue
		}
		if id := repo.Find(project).ID(); id == "" || files.SamePath(e.Project, project) || repo.Find(e.Project).ID() != id {
			return ""
		}
		return fmt.Sprintf(" (this replaced the error %q of the worktree %s; with scope repo, each worktree keeps its own)",
			printable.Short(was.Value, 40), filepath.Base(e.Project))
	}
	return ""
}
