package publish

import (
	"errors"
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
	test.Equal(t, "the result", p.says(Request{Topic: "ci", Value: "1", Channel: "Team"}), "ci: 1 (sent to team)")
	test.Equal(t, "what shows", p.sees(), []string{"1"})
	test.Has(t, p.says(Request{Topic: "ci", Value: "1", Channel: "team", Scope: "project"}), "takes no scope project")
	p.says(Request{Topic: "ci", Value: "local"})
	test.Has(t, p.says(Request{Topic: "ci", Value: "2", Channel: "team"}), "hidden here by a local topic")
	test.Has(t, p.says(Request{Topic: "ci"}), `stays until it is cleared with channel "team"`)

	cleared := test.Must(p.Publish(t.Context(), Request{Topic: "ci", Channel: "team", Undoable: true}))
	test.Equal(t, "what shows after a clear", p.sees(), nil)
	test.Check(cleared.Undo(t.Context()))
	test.Equal(t, "what shows after its undo", p.sees(), []string{"2"})
	p.says(Request{Topic: "other", Value: "3", Channel: "team"})
	results := test.Must(p.ClearShared(t.Context(), "team", []string{"c*"}))
	test.Equal(t, "the count of clears", len(results), 1)
	test.Equal(t, "the clear's result", results[0].Text, "ci: cleared (sent to team)")
	test.Equal(t, "what is left", p.sees(), []string{"3"})
	_, err := p.ClearShared(t.Context(), "log", []string{"*"})
	test.Has(t, err, "not a shared channel")

	n.Stop()
	offline := test.Must(p.Publish(t.Context(), Request{Topic: "other", Channel: "team", Undoable: true}))
	test.Equal(t, "whether an offline clear is queued", offline.Queued, true)
	test.Equal(t, "what shows then", p.sees(), nil)
	test.Equal(t, "the outbox then", waiting(m), []string{"other="})
	test.Check(offline.Undo(t.Context()))
	test.Equal(t, "what shows after an offline undo", p.sees(), []string{"3"})
	test.Equal(t, "the outbox after it", waiting(m), []string{"other=3"})
}

func TestShareCopiesGlobalTopicsAndTheirClears(t *testing.T) {
	_, p, m := newMember(t, "share = ['ci-*']")
	test.Equal(t, "the result for a shared name", p.says(Request{Topic: "ci-1", Value: "x"}), "ci-1: x (sharing with team)")
	test.Equal(t, "the result for another", p.says(Request{Topic: "note", Value: "x"}), "note: x")
	p.says(Request{Topic: "ci-2", Value: "private", Scope: "project"})
	p.says(Request{Topic: "ci-3"})
	p.says(Request{Topic: "ci-4", OnlyOver: []string{"x"}})
	test.Equal(t, "the outbox", waiting(m), []string{"ci-1=x", "ci-3="})
	test.Must(m.Once(t.Context()))
	_, warning, err := p.Clear([]string{"ci-*"}, false)
	test.Check(errors.Join(warning, err))
	test.Equal(t, "the outbox after a clear", waiting(m), []string{"ci-1="})
	test.Equal(t, "what is left", p.sees(), []string{"x"})
}

func TestALocalPublishDoesNotWaitForTheOutbox(t *testing.T) {
	_, p, m := newMember(t, "share = ['ci']")
	unlock := test.Must(files.Lock(string(outbox.In(p.Paths.Shared("team"))), 0))
	var sharing sync.WaitGroup
	sharing.Go(func() { p.says(Request{Topic: "ci", Value: "old"}) })
	test.Eventually(t, func() string { return fmt.Sprint(p.sees()) }, "[old]")
	test.Equal(t, "the result meanwhile", p.says(Request{Topic: "note", Value: "x"}), "note: x")
	test.Must(store.Open(p.Paths).Writer().Publish(core.Change{Topic: "ci", Value: "new"}, time.Time{}))
	unlock()
	sharing.Wait()
	test.Equal(t, "the outbox", waiting(m), []string{"ci=new"})
}

func TestAPublisherIsWarnedOfAPromiseThatOutlastsTheBucket(t *testing.T) {
	_, p, _ := newMember(t, "")
	says := func(r Request) string {
		r.Topic, r.Value, r.Channel, r.TTL = "job", "x", "team", "never"
		return p.says(r)
	}
	test.Has(t, says(Request{Expect: "32d"}), "job will expire after 30d, which is the most for a shared topic, before it can go overdue")
	test.Has(t, says(Request{Until: "40d"}), "before its countdown ends")
	test.Equal(t, "the result with a shorter promise", says(Request{Expect: "29d"}), "job: x (sent to team)")
	test.Equal(t, "the result with no promise", says(Request{Expect: "never"}), "job: x (sent to team)")
}
