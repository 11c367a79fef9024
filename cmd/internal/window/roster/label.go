package roster

import (
	"cmp"
	"path/filepath"
	"slices"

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

func place(w *Window) string { return filepath.Base(cmp.Or(w.Worktree, w.Folder, w.Source)) }

// plainLabel is a window's label if no other has the same.
func plainLabel(w *Window) string {
	if w.IsNamed {
		return w.Name
	}
	return place(w)
}

// inParent tells apart two checkouts that have the same name.
func inParent(w *Window) string {
	parent := filepath.Base(filepath.Dir(cmp.Or(w.Worktree, w.Folder)))
	if parent == "." || parent == string(filepath.Separator) {
		return ""
	}
	return parent + "/" + place(w)
}

// labels gives each window the first of its names that no other window has at that step.
func labels(windows []*Window, members []Member) {
	within := func(w *Window, detail string) string {
		if detail == "" || detail == place(w) {
			return ""
		}
		return place(w) + "/" + detail
	}
	steps := []func(w *Window) string{
		plainLabel,
		func(w *Window) string { return within(w, w.Branch) },
		func(w *Window) string { return within(w, filepath.Base(cmp.Or(w.Folder, place(w)))) },
		func(w *Window) string { return within(w, w.Tab) },
		func(w *Window) string {
			isTwin := func(other *Window) bool { return other != w && inParent(other) == inParent(w) }
			if slices.ContainsFunc(windows, isTwin) {
				return "" // Its folder does not tell it from a window that has taken another name.
			}
			return inParent(w)
		},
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
