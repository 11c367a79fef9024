package publish

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/team/outbox"
	"github.com/topicline/topicline/cmd/internal/team/share"
	"github.com/topicline/topicline/cmd/internal/team/testserver"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

func newMember(t *testing.T, settings string) (*testserver.Node, *Publisher, share.Client) {
	t.Parallel()
	n := testserver.New(t, server.Options{})
	p := newPublisher(t, n.Channel("a")+settings)
	return n, p, share.In(p.Paths, config.Load(p.Paths), "team")
}

func waiting(m share.Client) (all []string) {
	for _, item := range test.Must(m.Waiting()) {
		all = append(all, item.Topic+"="+item.Value)
	}
	slices.Sort(all)
	return all
}

func TestPublishingToATeam(t *testing.T) {
	n, p, m := newMember(t, "")
	test.Prints(t, "ci: 1 (sent to team) [1]", p.says(Request{Topic: "ci", Value: "1", Channel: "Team"}), p.sees())
	test.Has(t, p.says(Request{Topic: "ci", Value: "1", Channel: "team", Scope: "project"}), "takes no scope project")
	p.says(Request{Topic: "ci", Value: "local"})
	test.Has(t, p.says(Request{Topic: "ci", Value: "2", Channel: "team"}), "hidden here by a local topic")
	test.Has(t, p.says(Request{Topic: "ci"}), `stays until it is cleared with channel "team"`)

	cleared := test.Must(p.Publish(t.Context(), Request{Topic: "ci", Channel: "team", Undoable: true}))
	test.Prints(t, "[] <nil> [2]", p.sees(), cleared.Undo(t.Context()), p.sees())
	p.says(Request{Topic: "other", Value: "3", Channel: "team"})
	results := test.Must(p.ClearShared(t.Context(), "team", []string{"c*"}))
	test.Prints(t, "1 ci: cleared (sent to team) [3]", len(results), results[0].Text, p.sees())
	_, err := p.ClearShared(t.Context(), "log", []string{"*"})
	test.Has(t, err, "not a shared channel")

	n.Stop()
	offline := test.Must(p.Publish(t.Context(), Request{Topic: "other", Channel: "team", Undoable: true}))
	test.Prints(t, "true [] [other=]", offline.Queued, p.sees(), waiting(m))
	test.Prints(t, "<nil> [3] [other=3]", offline.Undo(t.Context()), p.sees(), waiting(m))
}

func TestShareCopiesGlobalTopicsAndTheirClears(t *testing.T) {
	_, p, m := newMember(t, "share = ['ci-*']")
	test.Prints(t, "ci-1: x (sharing with team)", p.says(Request{Topic: "ci-1", Value: "x"}))
	test.Prints(t, "note: x", p.says(Request{Topic: "note", Value: "x"}))
	p.says(Request{Topic: "ci-2", Value: "private", Scope: "project"})
	p.says(Request{Topic: "ci-3"})
	p.says(Request{Topic: "ci-4", OnlyOver: []string{"x"}})
	test.Prints(t, "[ci-1=x ci-3=]", waiting(m))
	test.Must(m.Once(t.Context()))
	_, warning, err := p.Clear([]string{"ci-*"}, false)
	test.Prints(t, "<nil> <nil> [ci-1=] [x]", warning, err, waiting(m), p.sees())
}

func TestALocalPublishDoesNotWaitForTheOutbox(t *testing.T) {
	_, p, m := newMember(t, "share = ['ci']")
	unlock := test.Must(files.Lock(string(outbox.In(p.Paths.Shared("team"))), 0))
	var sharing sync.WaitGroup
	sharing.Go(func() { p.says(Request{Topic: "ci", Value: "old"}) })
	test.Eventually(t, func() string { return fmt.Sprint(p.sees()) }, "[old]")
	test.Prints(t, "note: x", p.says(Request{Topic: "note", Value: "x"}))
	test.Must(store.Open(p.Paths).Writer().Publish(core.Change{Topic: "ci", Value: "new"}, time.Time{}))
	unlock()
	sharing.Wait()
	test.Prints(t, "[ci=new]", waiting(m))
}
