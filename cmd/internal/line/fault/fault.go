// Package fault keeps track of what a line had to be drawn without.
package fault

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
)

// A Fault is something broken that a drawing went on without.
type Fault struct {
	// Part is a word or two for the marker.
	Part string
	Err  error
}

// A List is the faults of one drawing.
type List []Fault

// Add notes err, unless it is nil.
func (l *List) Add(part string, err error) {
	if err != nil {
		*l = append(*l, Fault{part, err})
	}
}

// The marker starts with Sign and ends with Advice in brackets.
const (
	Sign   = "⚠"
	Advice = "topicline doctor"
)

// Marker is the short warning for the status line, or empty.
func (l List) Marker() string {
	if len(l) == 0 {
		return ""
	}
	var parts []string
	for _, fault := range l {
		if !slices.Contains(parts, fault.Part) {
			parts = append(parts, fault.Part)
		}
	}
	return Sign + " " + strings.Join(parts, ", ") + " (" + Advice + ")"
}

// Err explains all the faults, or is nil.
func (l List) Err() error {
	var errs []error
	for _, fault := range l {
		errs = append(errs, fault.Err)
	}
	return errors.Join(errs...)
}

// Record keeps the last fault of each part for doctor, which may not meet it again.
func (l List) Record(state, project string) {
	for _, fault := range l {
		_ = files.WriteCached(filepath.Join(paths.FailuresIn(state), fault.Part), fmt.Appendf(nil, "%s\n%.4000s", project, fault.Err.Error()))
	}
}

// A Past fault is one that Record kept.
type Past struct {
	Part, Project, Message string
	At                     time.Time
}

// Recorded returns them, newest first.
func Recorded(state string) (all []Past) {
	entries, _ := os.ReadDir(paths.FailuresIn(state))
	for _, entry := range entries {
		data, _ := files.ReadStored(filepath.Join(paths.FailuresIn(state), entry.Name()), files.MiB)
		project, message, found := strings.Cut(string(data), "\n")
		if info, err := entry.Info(); err == nil && found {
			all = append(all, Past{entry.Name(), project, message, info.ModTime()})
		}
	}
	slices.SortFunc(all, func(a, b Past) int { return b.At.Compare(a.At) })
	return all
}
