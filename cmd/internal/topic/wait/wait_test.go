package wait

import (
	"context"
	"fmt"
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
		"green":   {{}, {Level: core.OK}, {Match: regexp.MustCompile("^50")}},
		"neither": {{Level: core.Error}, {Level: core.OK, Match: regexp.MustCompile("41")}},
		"cleared": {{Cleared: true}},
	} {
		for _, condition := range c {
			test.Equal(t, fmt.Sprintf("whether %+v holds for a green topic", condition), condition.holds(green, test.Noon), want == "green")
			test.Equal(t, fmt.Sprintf("whether %+v holds for no topic", condition), condition.holds(core.Topic{}, test.Noon), want == "cleared")
		}
	}
}

func TestAValueThatCameAndWentCounts(t *testing.T) {
	s := newScene(t, "", Condition{Level: core.OK})
	s.publish(testhome.Worktree(s.store.Paths), "elsewhere", "ok", "project")
	test.Equal(t, "the verdict on another worktree's value", s.verdict(), "waits")
	s.publish(s.store.Paths, "green", "ok", "")
	s.publish(s.store.Paths, "red", "error", "")
	test.Equal(t, "the verdict after both", s.verdict(), "done:green")
	test.Equal(t, "the next verdict", s.verdict(), "waits")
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
	test.Equal(t, "the verdict while both show", s.verdict(), "waits")
	s.publish(here, "", "", "repo")
	test.Equal(t, "the verdict while theirs shows", s.verdict(), "waits")
	s.publish(there, "", "", "repo")
	test.Equal(t, "the verdict once none shows", s.verdict(), "done:")
	test.Equal(t, "the verdict with a broken config", newScene(t, "ttl = 5", Condition{Cleared: true}).verdict(), "waits")
}

func TestAMirrorIsBelievedOnlyOnceTheServerAgrees(t *testing.T) {
	s := newScene(t, team, Condition{Level: core.OK})
	s.mirrors(false, shared("green", core.OK))
	s.down = io.EOF
	test.Equal(t, "the verdict while the server is down", s.verdict(), "waits")
	test.Equal(t, "the pause then", s.pause(s.store, time.Now()), askEvery)
	s.down, s.server = nil, shared("red", core.Error)
	test.Equal(t, "the verdict while the server disagrees", s.verdict(), "waits")
	test.Equal(t, "the pause then", s.pause(s.store, time.Now()), lookEvery)
	s.server = shared("green again", core.OK)
	test.Equal(t, "the verdict once it agrees", s.verdict(), "done:green again")
	s.down = io.EOF
	s.publish(s.store.Paths, "local", "ok", "")
	test.Equal(t, "the verdict on a local topic", s.verdict(), "done:local")
}

func TestATopicBeyondTheMirrorIsNotCleared(t *testing.T) {
	s := newScene(t, team, Condition{Cleared: true})
	s.mirrors(true)
	s.server = shared("freeze", core.Info)
	s.publish(s.store.Paths, "local", "", "")
	s.publish(s.store.Paths, "", "", "")
	test.Equal(t, "the verdict while the server has it", s.verdict(), "waits")
	s.server = core.Topic{}
	test.Equal(t, "the verdict once it has not", s.verdict(), "done:")
	s = newScene(t, team+"\nchannels.team.show = ['other']", Condition{Cleared: true})
	s.down = io.EOF
	test.Equal(t, "the verdict on a name that is not shown", s.verdict(), "done:")
}

func TestAWaitWakesWhenATopicChangesByItself(t *testing.T) {
	s := newScene(t, "ttl = '9s'", Condition{})
	s.reliable, s.known = true, []core.Topic{{Updated: test.Noon, Expect: core.Duration(4 * time.Second)}}
	for after, want := range map[time.Duration]string{-5: "4.001s", 1: "3.001s", 4: "1ms", 5: "8.001s", 14: "10s"} {
		test.Equal(t, fmt.Sprint("the pause at second ", int(after)), s.pause(s.store, test.Noon.Add(after*time.Second)).String(), want)
	}
}

func TestForEndsWithTheTopicOrItsContext(t *testing.T) {
	s := newScene(t, "", Condition{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := For(ctx, s.store.Paths, "ci", Condition{})
	s.publish(s.store.Paths, "there", "", "")
	test.Has(t, err, "context canceled")
	test.Equal(t, "the value", test.Must(For(t.Context(), s.store.Paths, " ci ", Condition{})).Value, "there")
}
