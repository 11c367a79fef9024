package alert

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

const (
	chat = "[channels.chat]\ntype = 'log'\nforward = ['overdue']\n"
	team = "[channels.team]\ntype = 'nats'\n"
)

func promised(name string, expect time.Duration) core.Change {
	return core.Change{Topic: name, Value: "running", Expect: new(core.Duration(expect))}
}

// unsentAt raises what is overdue some seconds after noon, and returns the values in the queue.
func unsentAt(s store.Store, seconds time.Duration) (values []string) {
	now := test.Noon.Add(seconds * time.Second)
	test.Check(raiseOverdue(s, now))
	events, _ := Unsent(s.Paths, "chat", now)
	for _, e := range events {
		values = append(values, e.Value)
	}
	return values
}

func mirrored(s store.Store, topic core.Topic, beat time.Time) {
	test.Check(mirror.Of(s.Paths, "team").Update(func(state *mirror.State) bool { state.Topics = []core.Topic{topic}; return true }))
	test.Check(files.Touch(filepath.Join(s.Paths.Shared("team"), "beat"), beat))
}

func TestEachSilenceIsOneAlert(t *testing.T) {
	const first, second = "running (overdue: no update for 2s)", "running (overdue: no update for 7s)"
	s := store.Open(testhome.New(t, chat))
	test.Must(s.Writer().Publish(promised("job", time.Second), test.Noon))
	test.Equal(t, "the queue at the deadline", unsentAt(s, 1), nil)
	test.Equal(t, "the queue after it", unsentAt(s, 2), []string{first})
	test.Equal(t, "the queue a second later", unsentAt(s, 3), []string{first})
	test.Must(s.Writer().Publish(promised("job", 6*time.Second), test.Noon.Add(3*time.Second)))
	test.Equal(t, "the queue at the next deadline", unsentAt(s, 9), []string{first})
	test.Equal(t, "the queue after that", unsentAt(s, 10), []string{first, second})
	events, _ := Unsent(s.Paths, "chat", test.Noon)
	test.Equal(t, "the level", events[0].Level, core.Error)
	test.Equal(t, "the kind of alert", events[0].Alert, config.Overdue)
}

func TestASharedTopicIsAnIncidentOfItsOwnUnlessItIsACopyOrOutOfDate(t *testing.T) {
	const local, shared = "running (overdue: no update for 9s)", "running (overdue: no update for 8s)"
	for name, c := range map[string]struct {
		share, from string
		beat        time.Duration
		want        []string
	}{
		"not shared from here": {"x", "", 9, []string{local, shared}},
		"a copy":               {"job", "", 9, []string{local}},
		"a teammate's":         {"job", "box", 9, []string{local, "box: " + shared}},
		"out of date":          {"x", "", 0, []string{local}},
	} {
		s := store.Open(testhome.New(t, chat+team+"share = ['"+c.share+"']"))
		topic := test.Must(s.Writer().Publish(promised("job", time.Second), test.Noon)).After
		unsentAt(s, 9)
		topic.From, topic.Updated = c.from, test.Noon.Add(2*time.Second)
		mirrored(s, topic, test.Noon.Add(c.beat*time.Second))
		test.Equal(t, "the queue for a topic that is "+name, unsentAt(s, 10), c.want)
	}
}

// The fixture has the local topic job, and the shared topic deploy from box.
func TestWhatRelease02HasSentIsNotSentAgain(t *testing.T) {
	s := store.Open(testhome.New(t, chat+team))
	test.Must(s.Writer().Publish(promised("job", time.Second), test.Noon))
	shared := core.Topic{Name: "deploy", Value: "going", From: "box", Updated: test.Noon, Expect: core.Duration(time.Second)}
	mirrored(s, shared, test.Noon.Add(5*time.Second))
	test.Write(queueOf(s.Paths, "chat").raised, string(test.Must(os.ReadFile("testdata/raised-first.json"))))
	test.Equal(t, "the queue", unsentAt(s, 5), nil)
	test.Check(os.Remove(queueOf(s.Paths, "chat").raised))
	test.Equal(t, "the length of the queue without that file", len(unsentAt(s, 5)), 2)
}

func TestAnOverdueTopicOfAProjectIsMarkedSo(t *testing.T) {
	test.Equal(t, "a project's", overdue(core.Topic{Name: "job", Project: "/shop"}, test.Noon).Event.Scoped, true)
	test.Equal(t, "a global one", overdue(core.Topic{Name: "job"}, test.Noon).Event.Scoped, false)
}

func TestAnotherConfigHasAQueueOfItsOwn(t *testing.T) {
	own := testhome.New(t, chat)
	other := own
	other.Override = filepath.Join(t.TempDir(), "other.toml")
	test.Check(Forward(other, "chat", channel.Event{Topic: "ci", Time: test.Noon}))
	events, _ := Unsent(own, "chat", test.Noon)
	test.Equal(t, "what the user's config would send", events, nil)
	test.Equal(t, "the room that is left for the other", queueOf(other, "chat").room(), maxUnsent-1)
}
