package alert

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/internal/test"
)

func TestAStoredAlertOpensWholeAndIsSent(t *testing.T) {
	q := queueWith(t)
	test.Check(os.CopyFS(q.folder, os.DirFS("testdata/queue")))
	unsent, _ := q.read(test.Noon)
	for i, name := range []string{"forward-v1.json", "alert-v1.json"} {
		stored := test.Must(os.ReadFile("testdata/queue/" + name))
		test.Equal(t, name, string(test.Must(json.Marshal(unsent[i]))), strings.TrimSpace(string(stored)))
	}
	test.Equal(t, "what is sent", sendAt(t, q, time.Minute, nil), "cijob")
}

func queueWith(t *testing.T, topics ...string) queue {
	q := queueOf(testhome.New(t, ""), "chat")
	for i, topic := range topics {
		incident := Incident{Key: topic, Since: test.Noon, Event: channel.Event{Topic: topic}}
		test.Check(q.raise([]Incident{incident, incident}, test.Noon.Add(time.Duration(i-len(topics)))))
	}
	return q
}

// sendAt returns the topics that were tried at a time after noon.
func sendAt(t *testing.T, q queue, after time.Duration, failures map[string]error) (tried string) {
	try := func(e channel.Event) error { tried += e.Topic; return failures[e.Topic] }
	_ = q.send(t.Context(), try, func() time.Time { return test.Noon.Add(after) })
	return tried
}

// refusal is the error for an answer with a status and a Retry-After.
func refusal(t *testing.T, status int, retryAfter string) error {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}))
	defer server.Close()
	hook := config.Load(testhome.New(t, "channels.webhook.url = '"+server.URL+"'")).Channels["webhook"]
	return channel.Try(t.Context(), hook, "", channel.Event{})
}

func TestAMessageIsTriedUntilItIsTaken(t *testing.T) {
	q, down := queueWith(t, "c", "b", "a"), map[string]error{"b": io.EOF}
	test.Equal(t, "the first tries", sendAt(t, q, 0, down), "cb")
	test.Equal(t, "the reason", string(load(q.troubleFile())), "EOF")
	test.Equal(t, "the next try for release 0.3", test.Must(os.Stat(q.troubleFile())).ModTime(), test.Noon.Add(firstPause))
	test.Equal(t, "the tries in the first pause", sendAt(t, q, firstPause-1, down), "")
	test.Equal(t, "the tries after it", sendAt(t, q, firstPause, down), "b")
	test.Equal(t, "the tries in the second pause", sendAt(t, q, 3*firstPause-1, nil), "")
	test.Equal(t, "the tries after that", sendAt(t, q, 3*firstPause, nil), "ba")
	test.Equal(t, "the tries once all is sent", sendAt(t, q, time.Hour, nil), "")
	test.Equal(t, "the reason once all is sent", load(q.troubleFile()), nil)
}

func TestNewsEndsAPauseUnlessTheChannelAskedForIt(t *testing.T) {
	for name, c := range map[string]struct {
		failure error
		want    string
	}{
		"an outage":           {io.EOF, "ab"},
		"a refusal":           {refusal(t, http.StatusBadRequest, ""), "ba"},
		"a request for pause": {refusal(t, http.StatusTooManyRequests, "600"), ""},
	} {
		q := queueWith(t, "a")
		sendAt(t, q, 0, map[string]error{"a": c.failure})
		test.Check(q.put("b", channel.Event{Topic: "b", Time: test.Noon.Add(1)}))
		test.Equal(t, "the tries after "+name, sendAt(t, q, 1, nil), c.want)
	}
}

func TestAPauseEnds(t *testing.T) {
	for name, c := range map[string]struct {
		retryAfter string
		at         time.Duration
	}{
		"when the channel said":   {"600", 10 * time.Minute},
		"after an hour at most":   {"90000", time.Hour},
		"if the clock steps back": {"600", -time.Hour},
	} {
		q := queueWith(t, "a")
		sendAt(t, q, 0, map[string]error{"a": refusal(t, http.StatusTooManyRequests, c.retryAfter)})
		test.Equal(t, "the tries before it ends "+name, sendAt(t, q, max(c.at-1, 0), nil), "")
		test.Equal(t, "the tries as it ends "+name, sendAt(t, q, c.at, nil), "a")
	}
}

func TestAMessageIsGivenUpAfterADay(t *testing.T) {
	q := queueWith(t, "a", "b")
	test.Write(filepath.Join(q.folder, "later.json"), `{"version":2}`)
	test.Check(os.Chtimes(filepath.Join(q.folder, "later.json"), test.Noon, test.Noon.Add(time.Hour)))
	test.Equal(t, "the tries", sendAt(t, q, 24*time.Hour-2, nil), "b")
	test.Equal(t, "the files left", len(jsonFiles(q.folder)), 1)
	sendAt(t, q, 25*time.Hour, nil)
	test.Equal(t, "the files left an hour later", jsonFiles(q.folder), nil)
}

func TestAForwardGoesOnlyWhereItsOwnConfigSays(t *testing.T) {
	user := testhome.New(t, "")
	other := user
	other.Override = filepath.Join(user.State, "other.toml")
	test.Check(Forward(other, "chat", channel.Event{Topic: "a", Time: test.Noon}))
	test.Equal(t, "the tries under the user's config", sendAt(t, queueOf(user, "chat"), 0, nil), "")
	test.Equal(t, "the tries under its own", sendAt(t, queueOf(other, "chat"), 0, nil), "a")
}

func TestAnAlertThatCannotBeWrittenIsSentOnce(t *testing.T) {
	// A folder in the place of a file, or the reverse, fails a write as a full disk does.
	for name, block := range map[string]func(queue){
		"the note that it was raised": func(q queue) { test.Write(filepath.Join(q.raised, "x"), "") },
		"anything":                    func(q queue) { test.Write(filepath.Dir(q.folder), "") },
	} {
		q, tried := queueWith(t), ""
		block(q)
		for second := range time.Duration(4) {
			_ = q.raise([]Incident{{Key: "a", Since: test.Noon, Event: channel.Event{Topic: "a"}}}, test.Noon)
			tried += sendAt(t, q, second*time.Second, nil)
		}
		test.Equal(t, "the posts with no room for "+name, tried, "a")
	}
}

func TestAFlushTriesForAFewSeconds(t *testing.T) {
	for name, c := range map[string]struct {
		failure         error
		failures, tries int
		left            bool
	}{
		"a short outage": {io.EOF, 2, 3, false},
		"a long outage":  {io.EOF, 99, 5, true},
		"a refusal":      {refusal(t, http.StatusForbidden, ""), 99, 1, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			q, tries := queueWith(t), 0
			test.Check(q.put("a", channel.Event{Time: time.Now()}))
			err := q.flush(t.Context(), func(channel.Event) error {
				tries++
				if tries <= c.failures {
					return c.failure
				}
				return nil
			}, time.Time{})
			test.Equal(t, "the tries in "+name, tries, c.tries)
			test.Equal(t, "whether a message is left after "+name, err != nil, c.left)
			if c.left {
				test.Has(t, err, "1 unsent: "+c.failure.Error())
			}
		})
	}
}

func TestAnEarlierRefusalDoesNotFailALaterForward(t *testing.T) {
	p := testhome.New(t, "")
	now := time.Now()
	test.Check(Forward(p, "chat", channel.Event{Topic: "refused", Time: now.Add(-time.Hour)}))
	try := func(e channel.Event) error {
		if e.Topic == "refused" {
			return refusal(t, http.StatusForbidden, "")
		}
		return nil
	}
	test.Has(t, queueOf(p, "chat").flush(t.Context(), try, now.Add(-time.Hour)), "1 unsent")
	later := time.Now()
	test.Check(Forward(p, "chat", channel.Event{Topic: "taken", Time: later}))
	test.Check(queueOf(p, "chat").flush(t.Context(), try, later))
}
