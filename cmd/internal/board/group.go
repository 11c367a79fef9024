package board

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// A group is a heading on the page. The kinds come in the order of their ranks.
type group struct {
	Rank  int    `json:"rank"`
	Title string `json:"title"`
	Kind  string `json:"kind"`
	Path  string `json:"path,omitempty"`
}

// A place is all that decides a topic's group.
type place struct {
	project, repo, channel, from string
	window                       int
}

func placeOf(t core.Topic) place { return place{t.Project, t.Repo, t.Channel, t.From, t.Window} }

// mainWorktree is the project itself unless that is a linked worktree.
func (at place) mainWorktree() string {
	id := at.repo
	if id == "" {
		id = repo.Find(at.project).ID()
	}
	// A repository is named by its git folder, which lies in the main worktree unless it is bare.
	return cmp.Or(strings.TrimSuffix(strings.TrimSuffix(id, ".git"), string(filepath.Separator)), at.project)
}

// groupsOf returns the headings for topics. Two folders of one name are told apart by where they lie.
func groupsOf(topics []core.Topic, windows []Window) map[place]group {
	groups, mains := map[place]group{}, map[place]string{}
	named := map[string][]string{}
	for _, t := range topics {
		switch at := placeOf(t); {
		case at.window != 0:
			name := fmt.Sprint("process ", at.window)
			if i := slices.IndexFunc(windows, func(w Window) bool { return w.Number == at.window }); i >= 0 {
				name = windows[i].Name
			}
			groups[at] = group{Rank: 2, Title: name, Kind: "window"}
		case at.channel != "":
			groups[at] = group{Rank: 3, Title: render.Clean(cmp.Or(at.from, "This machine")), Kind: "shared with " + render.Clean(at.channel)}
		case at.project == "":
			groups[at] = group{Title: "Everywhere", Kind: "this machine"}
		case mains[at] == "":
			mains[at] = at.mainWorktree()
			named[filepath.Base(mains[at])] = append(named[filepath.Base(mains[at])], mains[at])
		}
	}
	for at, main := range mains {
		title, kind := filepath.Base(main), "project"
		if slices.ContainsFunc(named[title], func(other string) bool { return other != main }) {
			title += " (" + filepath.Dir(main) + ")"
		}
		if main != at.project {
			title, kind = title+" › "+filepath.Base(at.project), "worktree"
		}
		groups[at] = group{Rank: 1, Title: render.Clean(title), Kind: kind, Path: render.Clean(at.project)}
	}
	return groups
}
