package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

// CheckMark ends the id of a run that a hook has reported. Earlier releases keep an id as it is, and would drop a new field.
const CheckMark = "-check"

// IsCheck reports whether a topic comes from a command that an agent ran, and so was published by nobody on purpose.
func IsCheck(t core.Topic) bool { return strings.HasSuffix(t.Run.ID, CheckMark) }

// CheckFile has the output of the run that a topic reports on. Other files of that run add an ending to its name.
func CheckFile(p paths.Paths, t core.Topic) string {
	return filepath.Join(p.Checks(), files.Key(t.Name, t.Project, t.Run.ID))
}

// SweepChecks removes the files of the runs that no topic reports on any more, because output can have secrets in it.
func (s Store) SweepChecks(now time.Time) error {
	kept := files.Glob(s.Paths.Checks(), "*")
	if len(kept) == 0 {
		return nil
	}
	topics, err := s.Writer().Read(now)
	if err != nil {
		return err
	}
	live := map[string]bool{}
	for _, t := range topics {
		live[CheckFile(s.Paths, t)] = true
	}
	for _, path := range kept {
		if !live[strings.TrimSuffix(path, filepath.Ext(path))] {
			if removeErr := files.Remove(path); !errors.Is(removeErr, os.ErrNotExist) {
				err = errors.Join(err, removeErr)
			}
		}
	}
	return err
}
