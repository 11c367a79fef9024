package install

import (
	"cmp"
	"path/filepath"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
)

// Uninstall plans to put back what Install found.
func Uninstall(targets []hosts.Host, where paths.Paths) (*Plan, error) {
	return newPlan(where, func(p *Plan) error {
		for _, h := range targets {
			if err := p.uninstall(h); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *Plan) uninstall(h hosts.Host) error {
	p.undoing = true
	firstStep := len(p.Steps)
	s, err := p.begin(h, cmp.Or(p.record.Homes[h.Folder], assumedChanges(h, p.paths)))
	if err != nil {
		return err
	}
	s.uninstallHooks()
	uninstallServer(s.servers)
	if s.settings != nil {
		uninstallSettings(s.settings, h)
	}
	s.save(firstStep)
	p.removeOwn(h.Folder, s.changes)
	s.leaveShared()
	return nil
}

// removeOwn removes the skills, files and folders that install put in a home.
func (p *Plan) removeOwn(home string, c *changes) {
	p.uninstallSkills(filepath.Join(home, "skills"), c)
	p.uninstallFiles(c)
	p.emptied = append(p.emptied, c.Folders...)
	delete(p.record.Homes, home)
}
