package install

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

// installSkills copies the skills. Their record is the host's own if they lie in its folder, and else shared.
func (s session) installSkills() {
	home, c, firstStep := filepath.Dir(s.host.Skills), s.changes, len(s.Steps)
	if home != s.host.Folder {
		c = s.share(home, s.host)
	}
	if c.Skills == nil {
		c.Skills = map[string]map[string]string{}
	}
	bundled := bundledSkills()
	for _, name := range slices.Sorted(maps.Keys(bundled)) {
		dir, wanted, copied := filepath.Join(s.host.Skills, name), bundled[name].digests(), c.Skills[name]
		present := found(dir, wanted, copied)
		_, err := os.Lstat(dir)
		switch {
		case maps.Equal(present, wanted) || slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Path == dir }):
		case err == nil && copied == nil:
			s.note("There is another skill named %s in %s, so ours is not installed.", name, dir)
		case !unedited(present, copied, wanted):
			s.note("The skill in %s has been edited, so it is not updated.", dir)
		default:
			c.Skills[name] = wanted
			s.add(Step{Path: dir, Changes: []string{"copy the skill " + name}, writes: bundled[name].writes(dir, present)})
		}
	}
	s.noteFolders(c, home, firstStep)
}

func (p *Plan) uninstallSkills(folder string, c *changes) {
	bundled := bundledSkills()
	for _, name := range slices.Sorted(maps.Keys(c.Skills)) {
		dir := filepath.Join(folder, name)
		switch present := found(dir, c.Skills[name]); {
		case len(present) == 0:
		case !unedited(present, c.Skills[name], bundled[name].digests()):
			p.note("The skill in %s is not as topicline wrote it, so it stays.", dir)
		default:
			p.add(Step{Path: dir, Changes: []string{"remove the skill " + name}, writes: skill{}.writes(dir, present)})
			p.emptied = append(p.emptied, dir)
			delete(c.Skills, name)
		}
	}
}

// writes puts the skill in dir, in place of the files that are present.
func (s skill) writes(dir string, present map[string]string) (all []write) {
	for name, data := range s {
		all = append(all, write{path: filepath.Join(dir, name), data: data})
	}
	for name := range present {
		if s[name] == nil {
			all = append(all, write{path: filepath.Join(dir, name)})
		}
	}
	return all
}
