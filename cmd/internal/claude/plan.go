package claude

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/internal/files"
)

// A Plan is all that an install or uninstall will do. Making one writes
// nothing, so a file that cannot be edited stops the work before it starts.
type Plan struct {
	Steps []Step
	// Notes say what is left alone, and why.
	Notes []string

	recordFile    string
	before, after func() error
}

// A Step changes one file or folder.
type Step struct {
	Path    string
	Changes []string
	apply   func() error
}

func (p *Plan) add(path string, apply func() error, changes ...string) {
	if len(changes) > 0 {
		p.Steps = append(p.Steps, Step{path, changes, apply})
	}
}

// Apply carries out the plan, and calls done after each step.
func (p *Plan) Apply(done func(Step)) error {
	unlock, err := files.Lock(p.recordFile, files.WriterWait)
	if err != nil {
		return err
	}
	defer unlock()
	if err := p.before(); err != nil {
		return err
	}
	for _, step := range p.Steps {
		if err := step.apply(); err != nil {
			return fmt.Errorf("cannot change %s: %w\nmend that and run the command again; it goes on from here", step.Path, err)
		}
		done(step)
	}
	return p.after()
}

type session struct {
	plan            *Plan
	record          record
	changes         *changes
	settings, state *editor
}

func (h Home) begin(site config.Site, unrecorded *changes) (s session, err error) {
	nothing := func() error { return nil }
	s.plan = &Plan{recordFile: filepath.Join(site.State, "install.json"), before: nothing, after: nothing}
	if s.record, err = readRecord(s.plan.recordFile); err != nil {
		return s, err
	}
	if s.changes = s.record.Homes[h.Folder]; s.changes == nil {
		s.changes = unrecorded
	}
	var stateErr error
	s.settings, err = edit(h.SettingsFile(), &s.changes.Settings)
	s.state, stateErr = edit(h.StateFile, &s.changes.State)
	return s, errors.Join(err, stateErr)
}

// Install plans to set up the programs that lie where the running one does.
func (h Home) Install(site config.Site) (*Plan, error) {
	cli, err := config.Program("topicline")
	if err != nil {
		return nil, err
	}
	server, err := config.Program("topicline-mcp")
	if err != nil {
		return nil, err
	}
	s, err := h.begin(site, new(changes))
	if err != nil {
		return nil, err
	}
	done, err := installSettings(s.settings, cli)
	if err != nil {
		return nil, err
	}
	s.plan.add(s.settings.path, s.settings.save, done...)
	if err := s.plan.installServer(s.state, server); err != nil {
		return nil, err
	}
	s.plan.installSkills(h, s.changes)
	for _, folder := range []string{h.skillFolder(""), h.Folder} {
		if _, err := os.Lstat(folder); err != nil && !slices.Contains(s.changes.Folders, folder) {
			s.changes.Folders = append(s.changes.Folders, folder)
		}
	}
	// The record comes first, so that an install that stops half-way can be undone.
	s.plan.before = func() error {
		s.record.Homes[h.Folder] = s.changes
		return s.record.write(s.plan.recordFile)
	}
	return s.plan, nil
}

// Uninstall plans to put back what Install found.
func (h Home) Uninstall(site config.Site) (*Plan, error) {
	s, err := h.begin(site, assumedChanges())
	if err != nil {
		return nil, err
	}
	s.plan.add(s.settings.path, s.settings.save, uninstallSettings(s.settings)...)
	s.plan.uninstallServer(s.state)
	s.plan.uninstallSkills(h, s.changes)
	s.plan.after = func() error {
		for _, folder := range s.changes.Folders {
			removeIfEmpty(folder)
		}
		delete(s.record.Homes, h.Folder)
		return s.record.write(s.plan.recordFile)
	}
	return s.plan, nil
}
