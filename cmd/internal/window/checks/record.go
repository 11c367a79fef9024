package checks

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

const (
	recordVersion = 1
	recordEnding  = ".json"
	maxFailures   = 32
)

// A record is what is kept beside a check's topic while that is broken.
type record struct {
	Version int `json:"version"`
	// Failures are the runs that no pass has covered yet.
	Failures []extent `json:"failures"`
	// Windows are those that have seen it fail, if that has not been forwarded yet.
	Windows []string `json:"windows,omitempty"`
	// output has a file of its own, which earlier releases read too.
	output string
}

func wholeOf(project string) []extent { return []extent{{Trees: []string{project}}} }

// recordOf takes a failure whose record is missing, or cannot be read, for one of the whole project.
func recordOf(p paths.Paths, t core.Topic) (r record) {
	if t.Level != core.Error && !IsBroken(t) {
		return r
	}
	data, _ := files.ReadStored(store.CheckFile(p, t)+recordEnding, 4*files.MiB)
	if json.Unmarshal(data, &r) != nil || r.Version != recordVersion || len(r.Failures) == 0 {
		r = record{Failures: wholeOf(t.Project)}
	}
	r.output = Failure(p, t)
	return r
}

func (r *record) add(failures []extent, project string) {
	for _, e := range failures {
		if !slices.ContainsFunc(r.Failures, func(known extent) bool { return reflect.DeepEqual(known, e) }) {
			r.Failures = append(r.Failures, e)
		}
	}
	if len(r.Failures) > maxFailures {
		r.Failures = wholeOf(project)
	}
}

func (r record) save(p paths.Paths, t core.Topic) error {
	if len(r.Failures) == 0 {
		return nil
	}
	r.Version = recordVersion
	data, err := json.Marshal(r)
	if r.output != "" {
		err = errors.Join(err, files.WriteCached(store.CheckFile(p, t), []byte(r.output)))
	}
	return errors.Join(err, files.WriteCached(store.CheckFile(p, t)+recordEnding, data))
}

// Failure returns the last lines of the failed run that a topic reports on, or "".
func Failure(p paths.Paths, t core.Topic) string {
	text, _ := files.ReadStored(store.CheckFile(p, t), files.MiB)
	return string(text)
}
