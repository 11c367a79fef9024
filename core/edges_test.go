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
	test.Prints(t, "global repo repo project window", scopeAfter(""), scopeAfter(core.Repo), scopeAfter(""), scopeAfter(core.Project),
		core.Topic{Window: 1}.Scope())
}

func TestALevelIsKeptUnlessItIsInfoOrThePromiseIsMissed(t *testing.T) {
	r := core.Registry{Path: filepath.Join(t.TempDir(), "topics.json")}
	change := core.Change{Topic: "t", Value: "v", Level: core.OK, Expect: new(core.Duration(time.Minute))}
	topic := test.Must(r.Publish(change, test.Noon)).After
	test.Prints(t, "ok error", topic.LevelAt(test.Noon.Add(time.Minute)), topic.LevelAt(test.Noon.Add(time.Minute+1)))
	change.Level = core.Info
	test.Prints(t, " info", test.Must(r.Publish(change, test.Noon)).After.Level, core.Topic{Level: "loud"}.LevelAt(test.Noon))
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
	test.Prints(t, "", test.Must(r.Register("new", test.Noon)).After.Name)
	cleared := test.Must(r.Clear(func(live []core.Topic) []core.Topic { return live[:1] }, test.Noon))
	test.Prints(t, "again new", cleared[0].Value, test.Must(r.Register("new", test.Noon)).After.Name)
}
