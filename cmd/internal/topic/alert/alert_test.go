package alert

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

const chat = "[channels.chat]\ntype = 'log'\nforward = ['overdue']\n"

func promised(name string, expect time.Duration) core.Change {
	return core.Change{Topic: name, Value: "running", Expect: new(core.Duration(expect))}
}

// unsentAt raises what is overdue some seconds after noon, and returns the queue.
func unsentAt(s store.Store, seconds time.Duration) (all []string) {
	now := test.Noon.Add(seconds * time.Second)
	test.Check(raiseOverdue(s, now))
	events, _ := Unsent(s.Paths, "chat", now)
	for _, e := range events {
		all = append(all, e.Topic+" "+e.Value)
	}
	return all
}

func TestEachSilenceIsOneAlert(t *testing.T) {
	s := store.Open(testhome.New(t, chat))
	test.Must(s.Writer().Publish(promised("job", time.Second), test.Noon))
	test.Prints(t, "[] [job running (overdue: no update for 2s)] 1", unsentAt(s, 1), unsentAt(s, 2), len(unsentAt(s, 3)))
	test.Must(s.Writer().Publish(promised("job", 6*time.Second), test.Noon.Add(3*time.Second)))
	test.Prints(t, "1 2 2", len(unsentAt(s, 9)), len(unsentAt(s, 10)), len(unsentAt(s, 11)))
	events, _ := Unsent(s.Paths, "chat", test.Noon)
	test.Prints(t, "error overdue", events[0].Level, events[0].Alert)
}

func TestASharedTopicIsAnIncidentOfItsOwnUnlessItIsACopyOrOutOfDate(t *testing.T) {
	for _, c := range []struct {
		share, from string
		beat        time.Duration
		want        int
	}{{"", "", 9, 2}, {"job", "", 9, 1}, {"job", "box", 9, 2}, {"", "", 0, 1}} {
		s := store.Open(testhome.New(t, chat+"[channels.team]\ntype = 'nats'\nshare = ['"+cmp.Or(c.share, "x")+"']"))
		shared := test.Must(s.Writer().Publish(promised("job", time.Second), test.Noon)).After
		shared.From, shared.Updated = c.from, test.Noon.Add(2*time.Second)
		test.Check(mirror.Of(s.Paths, "team").Update(func(state *mirror.State) bool { state.Topics = []core.Topic{shared}; return true }))
		test.Check(files.Touch(filepath.Join(s.Paths.Shared("team"), "beat"), test.Noon.Add(c.beat*time.Second)))
		unsentAt(s, 9)
		all := unsentAt(s, 10)
		test.Prints(t, fmt.Sprint(c.want, c.from != ""), len(all), strings.Contains(fmt.Sprint(all), "job box: running"))
	}
}

func TestWhatRelease02HasSentIsNotSentAgain(t *testing.T) {
	s := store.Open(testhome.New(t, chat))
	test.Write(queueOf(s.Paths, "chat").raisedFile(), string(test.Must(os.ReadFile("testdata/raised-first.json"))))
	test.Must(s.Writer().Publish(promised("job", time.Second), test.Noon))
	test.Prints(t, "[]", unsentAt(s, 5))
}

func TestAStoredAlertOpensWhole(t *testing.T) {
	alerts, _ := queue("testdata/queue").read(test.Noon)
	again, stored := test.Must(json.Marshal(alerts)), test.Must(os.ReadFile("testdata/queue/alert-v1.json"))
	test.Prints(t, "["+strings.TrimSpace(string(stored))+"]", string(again))
}

func queueWith(t *testing.T, topics ...string) queue {
	q := queueOf(testhome.New(t, ""), "chat")
	for i, topic := range topics {
		incident := Incident{Key: topic, Since: test.Noon, Event: channel.Event{Topic: topic}}
		test.Check(q.raise([]Incident{incident, incident}, test.Noon.Add(time.Duration(i))))
	}
	return q
}

// sendAt returns the topics that were tried at a time after noon.
func sendAt(t *testing.T, q queue, after time.Duration, failures map[string]error) (tried string) {
	try := func(e channel.Event) error { tried += e.Topic; return failures[e.Topic] }
	_ = q.send(t.Context(), try, backoff.NewConstantBackOff(time.Minute), func() time.Time { return test.Noon.Add(after) })
	return tried
}

func TestAnAlertIsTriedUntilItIsTaken(t *testing.T) {
	q := queueWith(t, "c", "b", "a")
	test.Prints(t, "cb", sendAt(t, q, 0, map[string]error{"b": io.EOF}))
	test.Prints(t, "EOF 2", string(test.Must(os.ReadFile(q.troubleFile()))), len(q.files()))
	test.Prints(t, "|ba|", sendAt(t, q, 59*time.Second, nil)+"|"+sendAt(t, q, time.Minute, nil)+"|"+sendAt(t, q, time.Hour, nil))
}

func TestAnAlertThatIsRefusedGoesLastAndAChannelCanAskForAPause(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusBadRequest)
	}))
	defer server.Close()
	hook := config.Load(testhome.New(t, "channels.webhook.url = '"+server.URL+"'")).Channels["webhook"]
	q := queueWith(t, "a", "b")
	sendAt(t, q, 0, map[string]error{"a": channel.Try(t.Context(), hook, "", channel.Event{})})
	test.Prints(t, "|ba", sendAt(t, q, 9*time.Minute, nil)+"|"+sendAt(t, q, 10*time.Minute, nil))
}

func TestAnAlertIsGivenUpAfterADay(t *testing.T) {
	q := queueWith(t, "a", "b")
	test.Write(filepath.Join(string(q), "later.json"), `{"version":2}`)
	test.Check(os.Chtimes(filepath.Join(string(q), "later.json"), test.Noon, test.Noon.Add(time.Hour)))
	test.Prints(t, "b 1", sendAt(t, q, 24*time.Hour, nil), len(q.files()))
	test.Prints(t, " 0", sendAt(t, q, 25*time.Hour, nil), len(q.files()))
}

func TestAWatcherSendsAFloodWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := testhome.New(t, chat+"[channels.quiet]\ntype = 'log'\npath = 'quiet.log'")
		test.Check(store.Open(p).Writer().Edit(func(topics []core.Topic) []core.Topic {
			for i := range 200 {
				topics = append(topics, core.Topic{Name: fmt.Sprint(i), Value: "x", Updated: time.Now(), Expect: core.Duration(time.Second)})
			}
			return topics
		}, func() {}, time.Time{}))
		stop := Watch(t.Context(), p)
		time.Sleep(4 * time.Second)
		stop()
		test.Prints(
			t,
			"200 []",
			bytes.Count(test.Must(os.ReadFile(filepath.Join(p.State, "topics.log"))), []byte("\n")),
			files.Glob(p.State, "quiet*"),
		)
	})
}

func TestWhoTakesAnAlert(t *testing.T) {
	c := config.Load(testhome.New(t, "channels.log.forward = ['error']\nchannels.desktop.forward = ['waiting']"))
	test.Prints(t, "[log] [desktop]", Takers(c, core.Error, config.Overdue), Takers(c, core.Warn, config.Waiting))
}
