package core_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func TestAScopeIsReadFromTheRecordAndSetByAChange(t *testing.T) {
	r := core.Registry{Path: filepath.Join(t.TempDir(), "topics.json")}
	scopeAfter := func(scope core.Scope) core.Scope {
		return test.Must(r.Publish(core.Change{Topic: "t", Value: "v", Scope: scope, Project: "/p", Repo: "/p/.git"}, test.Noon)).After.Scope()
	}
	test.Equal(t, "a new topic's scope", scopeAfter(""), core.Global)
	test.Equal(t, "the scope that is given", scopeAfter(core.Repo), core.Repo)
	test.Equal(t, "the scope when none is given", scopeAfter(""), core.Repo)
	test.Equal(t, "a narrower scope", scopeAfter(core.Project), core.Project)
	test.Equal(t, "a window's scope", core.Topic{Window: 1}.Scope(), core.Window)
}

func TestALevelIsKeptUnlessItIsInfoOrThePromiseIsMissed(t *testing.T) {
	r := core.Registry{Path: filepath.Join(t.TempDir(), "topics.json")}
	change := core.Change{Topic: "t", Value: "v", Level: core.OK, Expect: new(core.Duration(time.Minute))}
	topic := test.Must(r.Publish(change, test.Noon)).After
	test.Equal(t, "the level at the deadline", topic.LevelAt(test.Noon.Add(time.Minute)), core.OK)
	test.Equal(t, "the level after it", topic.LevelAt(test.Noon.Add(time.Minute+1)), core.Error)
	change.Level = core.Info
	test.Equal(t, "the stored level for info", test.Must(r.Publish(change, test.Noon)).After.Level, "")
	test.Equal(t, "a misspelt level", core.Topic{Level: "loud"}.LevelAt(test.Noon), core.Info)
}

func TestAFullRegistryTakesOnlyItsOwnTopics(t *testing.T) {
	r := core.Registry{Path: filepath.Join(t.TempDir(), "topics.json")}
	add := func(count int) error {
		return r.Edit(func(live []core.Topic) []core.Topic {
			for range count {
				live = append(live, core.Topic{Name: fmt.Sprint(len(live)), Value: "v", Updated: test.Noon.Add(-time.Duration(len(live)))})
			}
			return live
		}, func() {}, test.Noon)
	}
	test.Check(add(1000))
	test.Must(r.Publish(core.Change{Topic: "0", Value: "again"}, test.Noon))
	_, err := r.Publish(core.Change{Topic: "new", Value: "v"}, test.Noon)
	test.Has(t, err, "limit of 1000")
	test.Has(t, add(1), "limit of 1000")
	test.Equal(t, "what a full registry registers", test.Must(r.Register("new", test.Noon)).After.Name, "")
	cleared := test.Must(r.Clear(func(live []core.Topic) []core.Topic { return live[:1] }, test.Noon))
	test.Equal(t, "the value that was cleared", cleared[0].Value, "again")
	test.Equal(t, "what is registered then", test.Must(r.Register("new", test.Noon)).After.Name, "new")
}
