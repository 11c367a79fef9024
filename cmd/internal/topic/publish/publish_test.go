package publish

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/topic/alert"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func newPublisher(t *testing.T, config string) *Publisher {
	return &Publisher{Paths: testhome.New(t, config), Name: "test", Syncs: true}
}

func (p *Publisher) in(where paths.Paths) *Publisher {
	return &Publisher{Paths: where, Name: "test", Syncs: true}
}

// says returns the result of a request, or its error.
func (p *Publisher) says(r Request) string {
	result, err := p.Publish(context.Background(), r)
	return strings.TrimSuffix(fmt.Sprint(result.Text, errors.Join(err, result.Warning)), "<nil>")
}

func (p *Publisher) sees() (values []string) {
	for _, t := range test.Must(store.Open(p.Paths).Visible(time.Now())) {
		values = append(values, t.Value)
	}
	return values
}

func (p *Publisher) log() (values []string) {
	for _, e := range test.Must(history.NewReader(p.Paths, time.Time{}).Next()) {
		values = append(values, e.Text())
	}
	return values
}

func TestWhatAPublishSays(t *testing.T) {
	p := newPublisher(t, "size = 5")
	for _, step := range []struct {
		Request
		want string
	}{
		{Request{Topic: "a"}, "a: cleared (it was not set)"},
		{Request{Topic: " a ", Value: "1234567"}, "a: 1234… (cut from 7 cells to size 5)"},
		{Request{Topic: "a", Value: "→234567", FitSize: true}, "a: →234567"},
		{Request{Topic: "a", Value: "\x1b[2J"}, "a: stored, but it has no visible text"},
		{Request{Topic: "a", Value: "x", Scope: "Project", Size: "3.0"}, "a: x (this project only)"},
		{Request{Topic: "a", Value: "y", Scope: "global"}, "a: y (hidden here by this project's topic of that name)"},
		{Request{Topic: "a", TTL: "1h", Level: "null"}, "a: cleared; without a value, the options were not applied (ttl)"},
		{Request{Topic: "a", Value: "x", Size: "1.5"}, `size is "1.5"; it must be a whole number of cells, 1 to 500`},
		{Request{Topic: "a", Value: "x", Scope: "window"}, errNoWindow.Error()},
		{
			Request{Topic: "a", Channel: "lgo"},
			`channel "lgo" is not configured, so nothing was published; the channels are statusline, log; did you mean "log"?`,
		},
		{
			Request{Topic: "a", Channel: "https://secret"},
			`channel "a URL" is not configured, so nothing was published; the channels are statusline, log`,
		},
		{Request{Topic: "a", Value: "x", Channel: "log"}, "a: written to " + filepath.Join(p.Paths.State, "topics.log")},
	} {
		test.Equal(t, fmt.Sprintf("the result of %+v", step.Request), p.says(step.Request), step.want)
	}
	test.Write(p.Paths.Registry(), "{")
	test.Write(p.Paths.UserConfig, "ttl = 1")
	test.Has(t, p.says(Request{Topic: "a", Value: "x"}), "the registry was corrupt", "nothing expires until")
}

func TestOptionsReachTheTopic(t *testing.T) {
	p := newPublisher(t, "history = false")
	p.says(Request{Topic: "a", Value: "x", TTL: "1h", Expect: "5m", URL: " https://a.example ", Until: "2030-01-01T00:00:00Z"})
	first := test.Must(store.Open(p.Paths).All(time.Now()))[0]
	p.says(Request{Topic: "a", Value: "y", TTL: "default"})
	second := test.Must(store.Open(p.Paths).All(time.Now()))[0]
	test.Equal(t, "the ttl", first.TTL.String(), "1h")
	test.Equal(t, "the promise", first.Expect.String(), "5m")
	test.Equal(t, "the link", first.URL, "https://a.example")
	test.Equal(t, "the countdown's year", first.Until.Year(), 2030)
	test.Equal(t, "the ttl after default", second.TTL, 0)
	test.Equal(t, "the promise that is kept", second.Expect, first.Expect)
	test.Equal(t, "the history while it is off", p.log(), nil)
	for _, wrong := range []Request{{TTL: "x"}, {Expect: "x"}, {Until: "x"}} {
		wrong.Topic, wrong.Value = "a", "x"
		test.Has(t, wrong.Check(""), `"x"`)
	}
}

func TestArgumentsThatAHostAddsAreIgnored(t *testing.T) {
	r, err := ParseArguments([]byte(`{"topic":"a","value":7,"wait_for_previous":true}`))
	test.Check(err)
	test.Equal(t, "the value", r.Value, "7")
	for arguments, want := range map[string]string{
		`{"topic":"a","vaule":1}`: `did you mean "value"`, ``: "topic is missing", `[`: "not a JSON object",
	} {
		_, err := ParseArguments([]byte(arguments))
		test.Has(t, err, want)
	}
}

func TestWorktreesKeepTheirOwnUnderADefaultScope(t *testing.T) {
	p := newPublisher(t, "")
	other := p.in(testhome.Worktree(p.Paths))
	other.says(Request{Topic: "build", Value: "✗", Level: "error"})
	test.Has(t, p.says(Request{Topic: "build", Value: "✓"}), `this replaced the error "✗" of the worktree wt`)
	p.says(Request{Topic: "build", Value: "✗", Level: "error"})
	test.Equal(t, "the result over its own error", p.says(Request{Topic: "build", Value: "✓"}), "build: ✓")

	test.Write(p.Paths.UserConfig, "default_scope = 'repo'")
	other.says(Request{Topic: "tests", Value: "theirs"})
	test.Equal(t, "the result", p.says(Request{Topic: "tests", Value: "ours"}), "tests: ours (this repository's worktrees)")
	test.Equal(t, "what shows", p.sees(), []string{"ours", "theirs", "✓"})
	test.Equal(t, "the result with a scope", p.says(Request{Topic: "g", Value: "x", Scope: "global"}), "g: x")
	test.Equal(t, "the result outside a repository", p.says(Request{Topic: "outside", Value: "x", Project: t.TempDir()}), "outside: x")
}

func TestAWindowsTopicShowsOnlyThere(t *testing.T) {
	outside := newPublisher(t, "")
	mine, theirs := outside.in(outside.Paths), outside.in(outside.Paths)
	mine.Paths.Window, theirs.Paths.Window = os.Getpid(), os.Getppid()
	outside.says(Request{Topic: "step", Value: "global"})
	theirs.says(Request{Topic: "step", Value: "theirs", Scope: "window"})
	test.Equal(t, "the result", mine.says(Request{Topic: "step", Value: "1", Scope: "window"}), "step: 1 (this window only)")
	mine.says(Request{Topic: "step", Value: "2"})
	test.Equal(t, "what shows here", mine.sees(), []string{"2"})
	test.Equal(t, "what shows in another window", theirs.sees(), []string{"theirs"})
	test.Equal(t, "what shows outside", outside.sees(), []string{"global"})
	names, _, err := mine.Clear([]string{"s*"}, false)
	test.Check(err)
	test.Equal(t, "what a clear here takes", names, []string{"step"})
	test.Equal(t, "what shows here then", mine.sees(), []string{"global"})
	test.Equal(t, "what shows in the other then", theirs.sees(), []string{"theirs"})
	names, _, err = outside.Clear([]string{"s*"}, true)
	test.Check(err)
	test.Equal(t, "what a clear everywhere takes", names, []string{"step", "step"})
	test.Equal(t, "what is left in the other", theirs.sees(), nil)
}

func TestClearTakesOnlyWhatIsThisProjects(t *testing.T) {
	p := newPublisher(t, "")
	p.in(testhome.Worktree(p.Paths)).says(Request{Topic: "ci-1", Value: "theirs", Scope: "repo"})
	p.says(Request{Topic: "ci-2", Value: "ours"})
	p.says(Request{Topic: "note", Value: "stays"})
	test.Check(p.Register("ci-blank"))
	names, warning, err := p.Clear([]string{"ci-*"}, false)
	test.Check(errors.Join(warning, err))
	test.Equal(t, "what is cleared", names, []string{"ci-2"})
	test.Equal(t, "what is left", p.sees(), []string{"stays", "theirs"})
	test.Equal(t, "the history", p.log(), []string{"theirs", "ours", "stays", "(cleared)"})
	_, _, err = p.Clear([]string{"["}, false)
	test.Has(t, err, "pattern")
	theirs := test.Must(store.Open(p.Paths).All(time.Now()))[1]
	test.Equal(t, "the result of clearing theirs", p.says(ClearOf(theirs)), "ci-1: cleared")
	test.Equal(t, "what is left then", p.sees(), []string{"stays"})
}

func TestUndoRestoresTheRecordItself(t *testing.T) {
	p := newPublisher(t, "")
	job := core.Change{Topic: "job", Value: "running", Expect: new(core.Duration(time.Minute))}
	before := test.Must(store.Open(p.Paths).Writer().Publish(job, time.Now().Add(-time.Hour).Round(0))).After
	test.Check(test.Must(p.Publish(t.Context(), Request{Topic: "job", Undoable: true})).Undo(t.Context()))
	after := test.Must(store.Open(p.Paths).All(time.Now()))[0]
	test.Equal(t, "the record", after, before)
	test.Equal(t, "the history", p.log(), []string{"(cleared)", "running (put back)"})

	note := test.Must(p.Publish(t.Context(), Request{Topic: "note", Value: "mine", Undoable: true}))
	test.Check(note.Undo(t.Context()))
	test.Equal(t, "what shows once a note is undone", p.sees(), []string{"running"})
	note = test.Must(p.Publish(t.Context(), Request{Topic: "note", Value: "mine", Undoable: true}))
	p.says(Request{Topic: "note", Value: "newer"})
	test.Has(t, note.Undo(t.Context()), ErrOvertaken.Error())
	test.Equal(t, "what shows after a late undo", p.sees(), []string{"newer", "running"})
	skipped := test.Must(p.Publish(t.Context(), Request{Topic: "note", Value: "x", OnlyOver: []string{""}, Undoable: true}))
	test.Equal(t, "whether a skipped publish changed anything", skipped.Changed, false)
	test.Equal(t, "whether it has an undo", skipped.Undo != nil, false)
}

func TestOnlyNewsOfAChannelsLevelsIsForwarded(t *testing.T) {
	posts := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		posts <- gjson.GetBytes(test.Must(io.ReadAll(r.Body)), "value").Str
	}))
	defer server.Close()
	p := newPublisher(t, "channels.log.forward = ['error']\n[channels.webhook]\nforward = ['error', 'info']\nurl = '"+server.URL+"'")
	p.SendsForwards = true
	test.Equal(t, "the result", p.says(Request{Topic: "a", Value: "1", Level: "error"}), "a: 1 (forwarding to webhook)")
	for _, r := range []Request{{Value: "1", Level: "error"}, {Value: "2", Level: "ok"}, {Value: "2", Level: "error"}, {}} {
		r.Topic = "a"
		p.says(r)
	}
	p.Wait()
	test.Equal(t, "the result of a post", p.says(Request{Topic: "a", Value: "3", Channel: "webhook"}), "a: sent to webhook")
	test.Has(t, p.says(Request{Topic: "a", Channel: "webhook"}), "a post cannot be cleared")
	test.Equal(t, "the count of posts", len(posts), 3)
	test.Equal(t, "the posts", []string{<-posts, <-posts, <-posts}, []string{"1", "2", "3"})
	logged := test.Must(os.ReadFile(filepath.Join(p.Paths.State, "topics.log")))
	test.Equal(t, "the lines in the log", bytes.Count(logged, []byte("\n")), 2)
}

func TestAForwardNamesTheProjectOfAScopedTopic(t *testing.T) {
	posts := make(chan string, 2)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		posts <- string(test.Must(io.ReadAll(r.Body)))
	}))
	defer server.Close()
	p := newPublisher(t, "[channels.slack]\nforward = ['error']\nurl = '"+server.URL+"'")
	p.SendsForwards = true
	p.says(Request{Topic: "ci", Value: "x", Level: "error"})
	test.Has(t, <-posts, "[error] ci: x")
	p.says(Request{Topic: "ci", Value: "x", Level: "error", Scope: "project"})
	test.Has(t, <-posts, "[error] ci in "+filepath.Base(p.Paths.Project)+": x")
	p.Wait()
}

func TestAHookOrAServerOnlyQueuesAForward(t *testing.T) {
	for name, c := range map[string]struct{ address, says string }{
		"with the address": {"url = 'http://127.0.0.1:1'", "a: x (forwarding to slack)"},
		"without it":       {"url_env = 'NOT_SET_ANYWHERE'", "left for another process, because here the environment variable"},
	} {
		p := newPublisher(t, "[channels.slack]\nforward = ['info']\n"+c.address)
		test.Has(t, p.says(Request{Topic: "a", Value: "x"}), c.says)
		p.Wait()
		unsent, reason := alert.Unsent(p.Paths, "slack", time.Now())
		test.Equal(t, "the length of the queue "+name, len(unsent), 1)
		test.Equal(t, "the failure "+name, reason, "")
	}
}

func TestASlowWebhookHoldsUpNoCallerAndItsQueueIsBounded(t *testing.T) {
	arrived, release := make(chan bool, 200), make(chan bool)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { arrived <- true; <-release }))
	defer server.Close()
	p := newPublisher(t, "channels.webhook.url = '"+server.URL+"'")
	p.WebhookWait = time.Microsecond
	post, inOrder := Request{Topic: "a", Value: "x", Channel: "webhook"}, 0
	post.InOrder = func() { inOrder++ }
	logged := test.Stderr(t, func() {
		test.Has(t, p.says(post), "still trying to reach webhook")
		<-arrived
		for range maxQueuedPosts {
			p.says(post)
		}
		test.Has(t, p.says(post), "it was dropped")
		close(release)
		p.Wait()
	})
	test.Equal(t, "the posts that took their turn", inOrder, maxQueuedPosts+1)
	test.Equal(t, "the posts that were logged", strings.Count(logged, "a: sent to webhook"), maxQueuedPosts+1)
}

func TestAStreamSkipsLinesButNeverTheLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPublisher(t, "")
		input, feed := io.Pipe()
		go func() {
			for _, text := range []string{"\uFEFF1\n", "2\r", "3\n \n", "", "", "4\r\n", "5"} {
				_, _ = io.WriteString(feed, text)
				time.Sleep(70 * time.Millisecond)
			}
			feed.Close()
		}()
		test.Equal(t, "the result", test.Must(p.Stream(t.Context(), Request{Topic: "a"}, input)).Text, "a: 5")
		test.Equal(t, "the values that were stored", p.log(), []string{"1", "3", "5"})
		for want, input := range map[string]io.Reader{
			"longer than": strings.NewReader(strings.Repeat("x", 9000)), "timeout": iotest.ErrReader(iotest.ErrTimeout),
		} {
			_, err := p.Stream(t.Context(), Request{Topic: "a"}, input)
			test.Has(t, err, want)
		}
		_, err := p.Stream(t.Context(), Request{Topic: "a", Level: "loud"}, nil)
		test.Has(t, err, "loud")
	})
}

func TestAClockTimeInTheHourThatRepeats(t *testing.T) {
	berlin := test.Must(time.LoadLocation("Europe/Berlin"))
	for utc, want := range map[string]string{"00:10": "20m0s", "00:40": "50m0s", "01:10": "20m0s", "01:40": "23h50m0s"} {
		now := test.Must(time.Parse(time.RFC3339, "2026-10-25T"+utc+":00Z")).In(berlin)
		test.Equal(t, "the time left at "+utc, test.Must(parseUntil("2:30", now)).Sub(now).String(), want)
	}
}

func TestAPublisherIsWarnedOfATopicThatExpiresTooSoon(t *testing.T) {
	p := newPublisher(t, "")
	test.Equal(t, "the result without a ttl", p.says(Request{Topic: "a", Value: "x", Expect: "25h"}), "a: x")
	test.Has(t, p.says(Request{Topic: "a", Value: "x", TTL: "24h"}), "a will expire after 24h, before it can go overdue after 25h")
	test.Equal(t, "the result of the next publish", p.says(Request{Topic: "a", Value: "x"}), "a: x")
	test.Equal(t, "the result with a longer ttl", p.says(Request{Topic: "a", Value: "x", TTL: "26h"}), "a: x")
	test.Has(t, p.says(Request{Topic: "b", Value: "x", Until: "3d"}), "b will expire after 24h, before its countdown ends")
}
