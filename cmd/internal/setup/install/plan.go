// Package install sets topicline up in a host, reversibly.
package install

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
)

// A Plan is all that an install or uninstall will do. Making one writes
// nothing, so a file that cannot be edited stops the work before it starts.
type Plan struct {
	Steps []Step
	// Notes say what is left alone, and why.
	Notes []string
	// Program is the path at which an install leaves the hosts running topicline.
	Program string

	paths  paths.Paths
	record record
	// fillsLine is set once a host is found to have no status line of its own, so that ours is all that it shows.
	fillsLine bool
	// undoing is set in an uninstall, whose record is written last.
	undoing bool
	// emptied are the folders to remove at the end, if nothing is left in them.
	emptied []string
	// again makes the plan anew, from the files as they are then.
	again func() (*Plan, error)
}

// A Step changes one file or folder.
type Step struct {
	Path    string
	Changes []string

	writes []write
	// byHand is what a person can add to the file, if it cannot be written.
	byHand string
	// command, if set, makes the change in place of writes.
	command func() error
}

// A write gives a file new contents, or removes it if they are nil.
type write struct {
	path string
	data []byte
	// isProgram makes the file executable.
	isProgram bool
}

func newPlan(where paths.Paths, work func(*Plan) error) (*Plan, error) {
	r, err := readRecord(where.InstallRecord())
	if err != nil {
		return nil, err
	}
	p := &Plan{paths: where, record: r, again: func() (*Plan, error) { return newPlan(where, work) }}
	if err := work(p); err != nil {
		return nil, err
	}
	return p, p.check()
}

func (p *Plan) add(s Step) {
	if len(s.Changes) > 0 {
		p.Steps = append(p.Steps, s)
	}
}

func (p *Plan) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.Notes, text) {
		p.Notes = append(p.Notes, text)
	}
}

// check refuses a plan that would stop half-way, and says what to do by hand.
func (p *Plan) check() error {
	var refusals []error
	var byHand []string
	for _, step := range p.Steps {
		for _, w := range step.writes {
			if err := w.check(); err != nil {
				refusals = append(refusals, err)
				break
			}
		}
		byHand = append(byHand, "in "+step.Path+": "+strings.Join(step.Changes, "; "))
		if step.byHand != "" {
			byHand = append(byHand, step.byHand)
		}
	}
	if refusals == nil {
		return nil
	}
	return fmt.Errorf(
		"%w\nmake that writable and try again, or make these changes by hand:\n%s",
		errors.Join(refusals...),
		strings.Join(byHand, "\n"),
	)
}

// Apply carries out the whole plan, or else puts back what it has changed.
func (p *Plan) Apply() error {
	unlock, err := files.Lock(p.paths.InstallRecord(), 2*time.Minute) // Its holder may be waiting for a host's command.
	if err != nil {
		return err
	}
	defer unlock()
	// Another install may have changed the record, or a file that hosts share, since the plan was made.
	current, err := p.again()
	if err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	*p = *current
	// Ctrl-C must not stop it half-way. It still reaches a host's command, whose failure undoes the rest.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(interrupts)

	// Whatever a kill leaves behind, the record must cover it.
	steps := slices.Clone(p.Steps)
	record := Step{Path: p.paths.InstallRecord(), writes: []write{{path: p.paths.InstallRecord(), data: p.record.text()}}}
	if p.undoing {
		steps = append(steps, record)
	} else {
		steps = slices.Insert(steps, 0, record)
	}
	var undo journal
	for _, step := range steps {
		if err := step.apply(&undo); err != nil {
			if undoErr := undo.rollBack(); undoErr != nil {
				return fmt.Errorf("cannot change %s: %w\nnot all could be put back: %w\nmend that and run the command again", step.Path, err, undoErr)
			}
			return fmt.Errorf("nothing was changed: cannot change %s: %w\nmend that and run the command again", step.Path, err)
		}
	}
	removeEmpty(p.emptied)
	return nil
}

func (s Step) apply(undo *journal) error {
	for _, w := range s.writes {
		if err := undo.keep(w); err != nil {
			return err
		}
		if s.command != nil {
			return s.command()
		}
		if err := w.apply(); err != nil {
			return err
		}
	}
	return nil
}
