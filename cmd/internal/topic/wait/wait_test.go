package wait

import (
	"context"
	"io"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

// A scene is a wait for the topic ci, with a server that has what the test says.
type scene struct {
	*waiter
	store  store.Store
	reader *history.Reader
	server core.Topic
	down   error
}

func newScene(t *testing.T, config string, c Condition) *scene {
	p := testhome.New(t, config)
	s := &scene{store: store.Open(p), reader: history.NewReader(p, time.Time{})}
	s.waiter = &waiter{Condition: c, name: "ci", view: store.NewView(p), warned: true}
	s.ask = func(store.Store, string) (core.Topic, error) { return s.server, s.down }
	return s
}

func (s *scene) publish(p paths.Paths, value, level, scope string) {
	test.Must(
		(&publish.Publisher{Paths: p}).Publish(context.Background(), publish.Request{Topic: "ci", Value: value, Level: level, Scope: scope}),
	)
}

func (s *scene) verdict() string {
	t, done, err := s.look(s.store, test.Must(s.reader.Next()), time.Now())
	test.Check(err)
	if !done {
		return "waits"
	}
	return "done:" + t.Value
}

func (s *scene) mirrors(partial bool, topics ...core.Topic) {
	m := mirror.Of(s.store.Paths, "team")
	test.Check(m.Update(func(state *mirror.State) bool { *state = mirror.State{Topics: topics, Partial: partial}; return true }))
	test.Check(files.Touch(filepath.Join(string(m), "beat"), time.Now().Add(time.Second)))
}

const team = "channels.team.type = 'nats'"

func shared(value string, level core.Level) core.Topic {
	return core.Topic{Name: "ci", Value: value, Level: level, Updated: time.Now()}
}

func TestWhatMeetsACondition(t *testing.T) {
	green := core.Topic{Value: "50/50", Level: core.OK}
	for want, c := range map[string][]Condition{
		"true false":  {{}, {Level: core.OK}, {Match: regexp.MustCompile("^50")}},
		"false false": {{Level: core.Error}, {Level: core.OK, Match: regexp.MustCompile("41")}},
		"false true":  {{Cleared: true}},
	} {
		for _, condition := range c {
			test.Prints(t, want, condition.holds(green, test.Noon), condition.holds(core.Topic{}, test.Noon))
		}
	}
}

func TestAValueThatCameAndWentCounts(t *testing.T) {
	s := newScene(t, "", Condition{Level: core.OK})
	s.publish(testhome.Worktree(s.store.Paths), "elsewhere", "ok", "project")
	test.Prints(t, "waits", s.verdict())
	s.publish(s.store.Paths, "green", "ok", "")
	s.publish(s.store.Paths, "red", "error", "")
	test.Prints(t, "done:green waits", s.verdict(), s.verdict())
}

func TestAValueThatIsPutBackHasNotBeenReported(t *testing.T) {
	s := newScene(t, "", Condition{Level: core.OK})
	job := core.Change{Topic: "ci", Value: "green", Level: core.OK, Expect: new(core.Duration(time.Minute))}
	test.Must(s.store.Writer().Publish(job, time.Now().Add(-time.Hour).Round(0)))
	cleared := test.Must((&publish.Publisher{Paths: s.store.Paths}).Publish(t.Context(), publish.Request{Topic: "ci", Undoable: true}))
	test.Check(cleared.Undo(t.Context()))
	test.Equal(t, "the verdict on an overdue topic", s.verdict(), "waits")
}

func TestAClearCountsOnlyOnceNoTopicOfTheNameShows(t *testing.T) {
	s := newScene(t, "", Condition{Cleared: true})
	here, there := s.store.Paths, testhome.Worktree(s.store.Paths)
	s.publish(there, "theirs", "", "repo")
	s.publish(here, "ours", "", "repo")
	test.Prints(t, "waits", s.verdict())
	s.publish(here, "", "", "repo")
	test.Prints(t, "waits", s.verdict())
	s.publish(there, "", "", "repo")
	test.Prints(t, "done:", s.verdict())
	test.Prints(t, "waits", newScene(t, "ttl = 5", Condition{Cleared: true}).verdict())
}

func TestAMirrorIsBelievedOnlyOnceTheServerAgrees(t *testing.T) {
	s := newScene(t, team, Condition{Level: core.OK})
	s.mirrors(false, shared("green", core.OK))
	s.down = io.EOF
	test.Prints(t, "waits 2s", s.verdict(), s.pause(s.store, time.Now()))
	s.down, s.server = nil, shared("red", core.Error)
	test.Prints(t, "waits 10s", s.verdict(), s.pause(s.store, time.Now()))
	s.server = shared("green again", core.OK)
	test.Prints(t, "done:green again", s.verdict())
	s.down = io.EOF
	s.publish(s.store.Paths, "local", "ok", "")
	test.Prints(t, "done:local", s.verdict())
}

func TestATopicBeyondTheMirrorIsNotCleared(t *testing.T) {
	s := newScene(t, team, Condition{Cleared: true})
	s.mirrors(true)
	s.server = shared("freeze", core.Info)
	s.publish(s.store.Paths, "local", "", "")
	s.publish(s.store.Paths, "", "", "")
	test.Prints(t, "waits", s.verdict())
	s.server = core.Topic{}
	test.Prints(t, "done:", s.verdict())
	s = newScene(t, team+"\nchannels.team.show = ['other']", Condition{Cleared: true})
	s.down = io.EOF
	test.Prints(t, "done:", s.verdict())
}

func TestAWaitWakesWhenATopicChangesByItself(t *testing.T) {
	s := newScene(t, "ttl = '9s'", Condition{})
	s.reliable, s.known = true, []core.Topic{{Updated: test.Noon, Expect: core.Duration(4 * time.Second)}}
	for after, want := range map[time.Duration]string{-5: "4.001s", 1: "3.001s", 4: "1ms", 5: "8.001s", 14: "10s"} {
		test.Prints(t, want, s.pause(s.store, test.Noon.Add(after*time.Second)))
	}
}

func TestForEndsWithTheTopicOrItsContext(t *testing.T) {
	s := newScene(t, "", Condition{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := For(ctx, s.store.Paths, "ci", Condition{})
	s.publish(s.store.Paths, "there", "", "")
	test.Prints(t, "context canceled there", err, test.Must(For(t.Context(), s.store.Paths, " ci ", Condition{})).Value)
}
