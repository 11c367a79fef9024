package history

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/limits"
)

// A poll may repeat one error every few seconds, which would soon push all else out of a history. So each topic's
// latest repeat has a file of its own, which the next replaces. That of an error joins the history at the topic's next change.

func repeatsOf(file string) string { return filepath.Join(filepath.Dir(file), "history-repeats") }

func repeatFile(file string, e Entry) string {
	return filepath.Join(repeatsOf(file), files.Key(e.Topic, e.AsTopic().Project)+".json")
}

// isRepeat reports whether a topic has been published again unchanged, at a time that matters: when
// an error last occurred, or from when a promise counts.
func isRepeat(before, after core.Topic) bool {
	matters := after.Level == core.Error || after.Promise() > 0 || before.Promise() > 0
	return matters && after.Value != "" && !after.Run.Live && after.LastSeen().After(before.LastSeen())
}

// setRepeatsAside stores the latest repeats among some entries, and returns the entries for the history's own file.
func setRepeatsAside(file string, entries []Entry) (rest []Entry, err error) {
	latest := map[string]Entry{}
	for _, e := range entries {
		path := repeatFile(file, e)
		if e.Repeated {
			latest[path] = e
			continue
		}
		repeat, isInBatch := latest[path]
		delete(latest, path)
		if stored := readRepeat(path); len(stored) > 0 {
			err = errors.Join(err, files.Remove(path))
			if !isInBatch {
				repeat = stored[0]
			}
		}
		if repeat.Level == core.Error {
			rest = append(rest, repeat)
		}
		rest = append(rest, e)
	}
	for path, e := range latest {
		if _, statErr := os.Stat(path); statErr != nil {
			files.Prune(repeatsOf(file), 2*limits.Topics)
		}
		line, encodeErr := encode(e)
		err = errors.Join(err, encodeErr, files.WriteCached(path, line))
	}
	return rest, err
}

func readRepeat(path string) []Entry {
	data, _ := files.ReadStored(path, files.MiB)
	return parse(data, time.Time{}, "")
}
