package store

import (
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

func TestACheckHidesNoTopicAndIsPickedLast(t *testing.T) {
	p := testhome.New(t, "")
	check := core.Topic{Name: "ci", Value: "✓ ci", Project: p.Project, Run: core.Run{ID: "1" + CheckMark}}
	global := core.Topic{Name: "ci", Value: "red"}
	view := NewView(p)
	test.Equal(t, "what shows", view.Filter([]core.Topic{check, global}), []core.Topic{check, global})
	test.Equal(t, "the pick of both", view.Pick([]core.Topic{check, global}, "ci"), global)
	test.Equal(t, "the pick beside an empty topic", view.Pick([]core.Topic{check, {Name: "ci"}}, "ci"), check)
}

func TestASweepKeepsOnlyTheFilesOfLiveChecks(t *testing.T) {
	p := testhome.New(t, "")
	s := Open(p)
	live := test.Must(s.Writer().Publish(core.Change{Topic: "ci", Value: "✗", Run: core.Run{ID: "2"}}, test.Noon)).After
	kept := []string{CheckFile(p, live), CheckFile(p, live) + ".json"}
	for _, path := range append(kept, CheckFile(p, core.Topic{Name: "ci", Run: core.Run{ID: "1"}})) {
		test.Write(path, "output")
	}
	test.Check(s.SweepChecks(test.Noon))
	test.Equal(t, "the files", files.Glob(p.Checks(), "*"), kept)
	test.Check(s.SweepChecks(test.Noon.Add(48 * time.Hour)))
	test.Equal(t, "the files once it has expired", files.Glob(p.Checks(), "*"), nil)
}
