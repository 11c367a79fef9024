package install

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/jsonedit"
)

// A session is a plan's work on one host.
type session struct {
	*Plan
	host    hosts.Host
	changes *changes
	// settings and hooks are nil if the host has no such file. They may be one editor, and the servers' too.
	settings, hooks *editor
	servers         serverFile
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
	} else if s.servers, err = openServers(h, &c.State); err != nil {
		return s, err
	}
	switch {
	case h.Hooks.Handler == "":
	case h.Hooks.File == h.SettingsFile:
		s.hooks = s.settings
	case h.Hooks.File == h.ServerFile:
		s.hooks = s.servers.(jsonServers).editor
	default:
		s.hooks, err = edit(h.Hooks.File, h.Strict, &c.Hooks)
	}
	return s, err
}

// Options are an install's flags.
type Options struct {
	// TopicsOnly gives only the server, the line and the permission, and takes back the rest.
	TopicsOnly bool
	// Notify adds a desktop channel to the user's config.
	Notify bool
}

// Install plans to set the hosts up with the programs that lie where the running one does.
func Install(targets []hosts.Host, where paths.Paths, options Options) (*Plan, error) {
	programs, err := findPrograms(where)
	if err != nil {
		return nil, err
	}
	return programs.install(targets, where, options)
}

func (programs programs) install(targets []hosts.Host, where paths.Paths, options Options) (*Plan, error) {
	// A plan is made twice, and a host is slow to tell its version.
	obstacles := map[string]Obstacle{}
	for _, h := range targets {
		if !options.TopicsOnly {
			obstacles[h.Name] = HookObstacle(h, paths.ClaudeManagedFolder(), paths.Paths{})
		}
	}
	return newPlan(where, func(p *Plan) error {
		p.Program = programs.cli
		if err := p.copyPrograms(programs, targets); err != nil {
			return err
		}
		for _, h := range targets {
			if err := p.install(h, programs, options.TopicsOnly, obstacles[h.Name]); err != nil {
				return err
			}
		}
		if options.TopicsOnly {
			return nil
		}
		return p.installConfig(targets, options.Notify)
	})
}

func (p *Plan) install(h hosts.Host, programs programs, topicsOnly bool, obstacle Obstacle) error {
	firstStep := len(p.Steps)
	isFirst := p.record.Homes[h.Folder] == nil
	s, err := p.begin(h, p.record.home(h.Folder))
	if err != nil {
		return err
	}
	if h.StatusLine != "" && !topicsOnly {
		earlier, _ := s.servers.server()
		command := jsonedit.Unquote(s.settings.get(h.StatusLine + ".command"))
		call, ours := h.Shell().Find(command)
		hasNoLine := isFirst && command == ""
		hadOnlyTopics := earlier.IsTopicsOnly() && ours && call.Flag("--base") == ""
		p.fillsLine = p.fillsLine || hasNoLine || hadOnlyTopics
	}
	if err := s.installLine(programs); err != nil {
		return err
	}
	if err := s.installTools(programs, topicsOnly); err != nil {
		return err
	}
	if obstacle.Reason != "" {
		s.note("Hooks cannot work: %s.", obstacle)
	}
	if topicsOnly {
		s.uninstallHooks()
		s.uninstallSkills(h.Skills, s.changes)
		s.leaveShared(p.paths.CopiedPrograms())
	} else if obstacle.IsTooOld {
		s.uninstallHooks()
	} else if err := s.installHooks(programs); err != nil {
		return err
	}
	s.save(firstStep)
	p.noteFolders(s.changes, h.Folder, firstStep)
	return nil
}

func (s session) installLine(programs programs) error {
	switch h := s.host; {
	case h.StatusLine == "":
		s.note("%s has no status line to draw in. `topicline render --format tmux --segments agents,topics` draws one for tmux's bar, "+
			"and `topicline board` shows it all in a browser.", h.Title)
	case h.BuiltInLine != "" && jsonedit.Unquote(s.settings.get(h.StatusLine+".type")) == h.BuiltInLine:
		s.note("%s draws a status line of its own (%s has the type %q), which stays. To see topics there, "+
			"remove that setting from %s and install again.", h.Title, h.StatusLine, h.BuiltInLine, h.SettingsFile)
	default:
		programs.shell = h.Shell()
		return installStatusLine(s.settings, h, programs)
	}
	return nil
}

// installTools gives the agent the server, the permission to use it, and the skills.
func (s session) installTools(programs programs, topicsOnly bool) error {
	h, hasPlugin := s.host, HasPlugin(s.host)
	if !hasPlugin && !topicsOnly {
		s.installSkills()
	}
	server, unused := hosts.ServerName, hosts.PluginServer
	if hasPlugin && s.yieldToPlugin() {
		server, unused = unused, server
	} else if err := installServer(s.servers, h, programs.server, config.Load(s.paths), topicsOnly); err != nil {
		return err
	}
	if entry, _ := s.servers.server(); entry.BlockedBy != "" {
		s.note("%s will not start the server until you change %s in %s.", h.Title, entry.BlockedBy, h.ServerFile)
	}
	for path, text := range programs.allowingFiles(h) {
		s.installFile(s.changes, path, text, "allow the tools")
	}
	return allow(s.settings, h, server, unused)
}

// save puts the host's own files first among its steps, and a change by its command, which is slow, last.
func (s session) save(firstStep int) {
	var steps []Step
	if s.settings != nil {
		steps = append(steps, s.settings.step())
	}
	if file := s.host.Hooks.File; s.hooks != nil && file != s.host.SettingsFile && file != s.host.ServerFile {
		steps = append(steps, s.hooks.step())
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
