package roster

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/core"
)

// WorksIn notes the checkout and the branch of the folder in which the window is now.
func (rec *Record) WorksIn(folder string) {
	if folder == "" {
		return
	}
	if root, err := core.ProjectRoot(folder); err == nil {
		rec.Worktree = root
		rec.Project = ""
		rec.Branch = ""
		if r := repo.Find(root); r.GitDir != "" {
			rec.Project = r.MainCheckout()
			rec.Branch, _ = r.Branch()
		}
	}
}

func place(rec *Record) string { return filepath.Base(cmp.Or(rec.Worktree, rec.Folder, rec.Source)) }

// plainLabel is a window's label if no other has the same.
func plainLabel(rec *Record) string {
	if rec.IsNamed {
		return rec.Name
	}
	return place(rec)
}

// inParent tells apart two checkouts that have the same name.
func inParent(rec *Record) string {
	parent := filepath.Base(filepath.Dir(cmp.Or(rec.Worktree, rec.Folder)))
	if parent == "." || parent == string(filepath.Separator) {
		return ""
	}
	return parent + "/" + place(rec)
}

// labels gives each window the first of its names that no other window has at that step.
func labels(records []*Record, windows []Window) {
	within := func(rec *Record, detail string) string {
		if detail == "" || detail == place(rec) {
			return ""
		}
		return place(rec) + "/" + detail
	}
	steps := []func(rec *Record) string{
		plainLabel,
		func(rec *Record) string { return within(rec, rec.Branch) },
		func(rec *Record) string { return within(rec, filepath.Base(cmp.Or(rec.Folder, place(rec)))) },
		func(rec *Record) string { return within(rec, rec.Tab) },
		func(rec *Record) string {
			isTwin := func(other *Record) bool { return other != rec && inParent(other) == inParent(rec) }
			if slices.ContainsFunc(records, isTwin) {
				return "" // Its folder does not tell it from a window that has taken another name.
			}
			return inParent(rec)
		},
	}
	for _, step := range steps {
		count := map[string]int{}
		for i, rec := range records {
			count[cmp.Or(windows[i].Label, step(rec))]++
		}
		for i, rec := range records {
			if name := step(rec); windows[i].Label == "" && (count[name] == 1 || rec.IsNamed) {
				windows[i].Label = name
			}
		}
	}
	count := map[string]int{}
	for i, w := range windows {
		windows[i].Label = cmp.Or(w.Label, w.Name)
		count[windows[i].Label]++
	}
	for i, w := range windows {
		if count[w.Label] > 1 {
			windows[i].Label += "-" + w.ID[max(len(w.ID)-4, 0):]
		}
	}
}
