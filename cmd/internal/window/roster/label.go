package roster

import (
	"cmp"
	"path/filepath"

	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/core"
)

// WorksIn notes the checkout and the branch of the folder in which the window is now.
func (w *Window) WorksIn(folder string) {
	if root, err := core.ProjectRoot(folder); folder != "" && err == nil {
		w.Worktree = root
		w.Project = ""
		w.Branch = ""
		if r := repo.Find(root); r.GitDir != "" {
			w.Project = r.MainCheckout()
			w.Branch, _ = r.Branch()
		}
	}
}

// labels gives each window the first of its names that no other window has at that step.
func labels(windows []*Window, members []Member) {
	place := func(w *Window) string { return filepath.Base(cmp.Or(w.Worktree, w.Folder, w.Source)) }
	within := func(w *Window, detail string) string {
		if detail == "" || detail == place(w) {
			return ""
		}
		return place(w) + "/" + detail
	}
	steps := []func(w *Window) string{
		func(w *Window) string {
			if w.IsNamed {
				return w.Name
			}
			return place(w)
		},
		func(w *Window) string { return within(w, w.Branch) },
		func(w *Window) string { return within(w, filepath.Base(cmp.Or(w.Folder, place(w)))) },
		func(w *Window) string { return within(w, w.Tab) },
	}
	for _, step := range steps {
		count := map[string]int{}
		for i, w := range windows {
			count[cmp.Or(members[i].Label, step(w))]++
		}
		for i, w := range windows {
			if name := step(w); members[i].Label == "" && (count[name] == 1 || w.IsNamed) {
				members[i].Label = name
			}
		}
	}
	count := map[string]int{}
	for i, m := range members {
		members[i].Label = cmp.Or(m.Label, m.Name)
		count[members[i].Label]++
	}
	for i, m := range members {
		if count[m.Label] > 1 {
			members[i].Label += "-" + m.ID[max(len(m.ID)-4, 0):]
		}
	}
}
