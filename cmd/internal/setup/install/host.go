package install

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
)

// A session is a plan's work on one host.
type session struct {
	*Plan
	host    hosts.Host
	changes *changes
	// settings is nil if the host has no such file.
	settings *editor
	servers  serverFile
}

func (p *Plan) begin(h hosts.Host, c *changes) (s session, err error) {
	s = session{Plan: p, host: h, changes: c}
	if h.SettingsFile != "" {
		if s.settings, err = edit(h.SettingsFile, h.Strict, &c.Settings); err != nil {
			return s, err
		}
	}
	if h.ServerFile == h.SettingsFile {
		s.servers = jsonServers{h, s.settings}
	} else {
		s.servers, err = openServers(h, &c.State)
	}
	return s, err
}

// Install plans to set the hosts up with the programs that lie where the running one does.
func Install(targets []hosts.Host, where paths.Paths) (*Plan, error) {
	p, err := newPlan(where)
	if err != nil {
		return nil, err
	}
	programs, err := findPrograms()
	if err != nil {
		return nil, err
	}
	for _, h := range targets {
		if err := p.install(h, programs); err != nil {
			return nil, err
		}
	}
	return p, p.check()
}

func (p *Plan) install(h hosts.Host, programs programs) error {
	firstStep := len(p.Steps)
	isFirst := p.record.Homes[h.Folder] == nil
	s, err := p.begin(h, p.record.home(h.Folder))
	if err != nil {
		return err
	}
	if h.StatusLine != "" {
		s.offerConfig(isFirst && s.settings.get(h.StatusLine+".command") == "")
	}
	if h.StatusLine == "" {
		p.note(
			"%s has no status line to draw in. `topicline render --format tmux` shows the topics in tmux, and `topicline board` in a browser.",
			h.Title,
		)
	} else if err := installStatusLine(s.settings, h, programs); err != nil {
		return err
	}
	hasPlugin, server, unused := HasPlugin(h), hosts.ServerName, hosts.PluginServer
	if !hasPlugin {
		s.installSkills()
	}
	if hasPlugin && s.yieldToPlugin() {
		server, unused = unused, server
	} else if err := installServer(s.servers, h, programs.server, config.Load(p.paths)); err != nil {
		return err
	}
	if err := allow(s.settings, h, server, unused); err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(h.Files)) {
		p.installFile(s.changes, path, h.Files[path], "allow the tools")
	}
	s.save(firstStep)
	p.noteFolders(s.changes, h.Folder, firstStep)
	return nil
}

// save puts the host's own files first among its steps, and a change by its command, which is slow, last.
func (s session) save(firstStep int) {
	var steps []Step
	if s.settings != nil {
		steps = append(steps, s.settings.step())
	}
	if s.host.ServerFile != s.host.SettingsFile {
		if step := s.servers.step(); step.command == nil {
			steps = append(steps, step)
		} else {
			defer s.add(step)
		}
	}
	s.Steps = slices.Insert(s.Steps, firstStep, slices.DeleteFunc(steps, func(step Step) bool { return len(step.Changes) == 0 })...)
}

// noteFolders records the folders that the latest steps will make. One that lies
// outside home is left to the shared changes that it was noted in before.
func (p *Plan) noteFolders(c *changes, home string, firstStep int) {
	for _, step := range p.Steps[firstStep:] {
		for _, w := range step.writes {
			for _, folder := range missingFolders(filepath.Dir(w.path)) {
				if (strings.HasPrefix(folder, home) || strings.HasPrefix(home, folder)) && !slices.Contains(c.Folders, folder) {
					c.Folders = append(c.Folders, folder)
				}
			}
		}
	}
}

// share returns the changes in a folder that several hosts need, with this one among them.
func (s session) share(folder string) *changes {
	c := s.record.home(folder)
	if !slices.Contains(c.Users, s.host.Folder) {
		c.Users = append(c.Users, s.host.Folder)
	}
	return c
}

// Uninstall plans to put back what Install found.
func Uninstall(targets []hosts.Host, where paths.Paths) (*Plan, error) {
	p, err := newPlan(where)
	if err != nil {
		return nil, err
	}
	p.undoing = true
	for _, h := range targets {
		if err := p.uninstall(h); err != nil {
			return nil, err
		}
	}
	return p, p.check()
}

func (p *Plan) uninstall(h hosts.Host) error {
	firstStep := len(p.Steps)
	s, err := p.begin(h, cmp.Or(p.record.Homes[h.Folder], assumedChanges(h)))
	if err != nil {
		return err
	}
	uninstallServer(s.servers)
	if s.settings != nil {
		uninstallSettings(s.settings, h)
	}
	s.save(firstStep)
	p.removeOwn(h.Folder, s.changes)
	for _, folder := range slices.Sorted(maps.Keys(p.record.Homes)) {
		if c := p.record.Homes[folder]; c != nil && slices.Contains(c.Users, h.Folder) {
			c.Users = slices.DeleteFunc(c.Users, func(user string) bool { return user == h.Folder })
			if len(c.Users) == 0 {
				p.removeOwn(folder, c)
			}
		}
	}
	return nil
}

// removeOwn removes the skills, files and folders that install put in a home.
func (p *Plan) removeOwn(home string, c *changes) {
	p.uninstallSkills(filepath.Join(home, "skills"), c)
	p.uninstallFiles(c)
	p.emptied = append(p.emptied, c.Folders...)
	delete(p.record.Homes, home)
}
