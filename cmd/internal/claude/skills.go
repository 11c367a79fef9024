package claude

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/skills"
)

// A skill is the contents of its files, by name.
type skill map[string][]byte

func bundledSkills() map[string]skill {
	all := map[string]skill{}
	paths, _ := fs.Glob(skills.Files, "*/*")
	for _, path := range paths {
		name, file, _ := strings.Cut(path, "/")
		if all[name] == nil {
			all[name] = skill{}
		}
		all[name][file], _ = skills.Files.ReadFile(path)
	}
	return all
}

func (s skill) digests() map[string]string {
	digests := map[string]string{}
	for name, data := range s {
		digests[name] = files.SHA256(data)
	}
	return digests
}

// found returns the digests of those named files that are in dir.
func found(dir string, named ...map[string]string) map[string]string {
	digests := map[string]string{}
	for _, names := range named {
		for name := range names {
			if data, err := os.ReadFile(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
				digests[name] = files.SHA256(data)
			}
		}
	}
	return digests
}

// unedited reports whether each file is as one of the releases had it.
func unedited(present map[string]string, releases ...map[string]string) bool {
	for name, digest := range present {
		if !slices.ContainsFunc(releases, func(release map[string]string) bool { return release[name] == digest }) {
			return false
		}
	}
	return true
}

func (h Home) skillFolder(name string) string { return filepath.Join(h.Folder, "skills", name) }

func (p *Plan) installSkills(h Home, c *changes) {
	if c.Skills == nil {
		c.Skills = map[string]map[string]string{}
	}
	bundled := bundledSkills()
	for _, name := range slices.Sorted(maps.Keys(bundled)) {
		dir, wanted, copied := h.skillFolder(name), bundled[name].digests(), c.Skills[name]
		present := found(dir, wanted, copied)
		_, err := os.Lstat(dir)
		switch {
		case maps.Equal(present, wanted):
		case err == nil && copied == nil:
			p.Notes = append(p.Notes, "There is another skill named "+name+" in "+dir+", so ours is not installed.")
		case !unedited(present, copied, wanted):
			p.Notes = append(p.Notes, "The skill in "+dir+" has been edited, so it is not updated.")
		default:
			c.Skills[name] = wanted
			p.add(dir, func() error {
				err := removeFiles(dir, present)
				for file, data := range bundled[name] {
					err = errors.Join(err, files.Replace(filepath.Join(dir, file), data))
				}
				return err
			}, "copy the skill "+name)
		}
	}
}

func (p *Plan) uninstallSkills(h Home, c *changes) {
	bundled := bundledSkills()
	for _, name := range slices.Sorted(maps.Keys(c.Skills)) {
		dir := h.skillFolder(name)
		switch present := found(dir, c.Skills[name]); {
		case len(present) == 0:
		case !unedited(present, c.Skills[name], bundled[name].digests()):
			p.Notes = append(p.Notes, "The skill in "+dir+" is not as topicline wrote it, so it stays.")
		default:
			p.add(dir, func() error {
				defer removeIfEmpty(dir)
				return removeFiles(dir, present)
			}, "remove the skill "+name)
		}
	}
}

func removeFiles(dir string, named map[string]string) (err error) {
	for name := range named {
		err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
	}
	return err
}

// removeIfEmpty leaves a folder that the user has put something in, or made a link of.
func removeIfEmpty(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		_ = os.Remove(dir)
	}
}
