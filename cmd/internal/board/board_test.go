package board

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func TestWhatGetsABar(t *testing.T) {
	for text, want := range map[string]float64{
		"tests 41/50": 0.82, "(1 / 4)": 0.25, "12.5%": 0.125, "on 2026/04/17, 3/4 done": 0.75,
		"04/17/2026": -1, "5/0": -1, "24/7": -1, "150%": -1, "-3%": -1, "v1.2/3": -1, "pull/1/2": -1,
	} {
		if got := *cmp.Or(progress(text), new(-1.0)); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestWhatABodyMeans(t *testing.T) {
	const form = "application/x-www-form-urlencoded"
	for _, c := range []struct{ query, kind, body, want string }{
		{"", form, "\uFEFFa=b&c\r\n", "a=b&c "},
		{"", form, `{"value":"x","level":"ok"}`, "x ok"},
		{"", form, `{"other":1}`, `{"other":1} `},
		{"level=ok", "text/plain; charset=utf-8", `{"value":"x"}`, `{"value":"x"} ok`},
		{"", "application/json", `{"topic":"ci","value":7}`, "7 "},
		{"", "application/json", `null`, "not a JSON object"},
		{"", "application/json", `{"topic":"other"}`, "differs"},
		{"level=ok", "application/json", `{"value":"x","level":"warn"}`, "twice"},
	} {
		query, _ := url.ParseQuery(c.query)
		r, err := parseRequest(http.MethodPut, "ci", query, c.kind, []byte(c.body))
		if got := r.Value + " " + r.Level; err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %q, %v", c, got, err)
		}
	}
}

func FuzzParseRequest(f *testing.F) {
	f.Add("ci", "level=ok", "application/json", `{"value":"x"}`)
	f.Fuzz(func(t *testing.T, name, rawQuery, kind, body string) {
		query, _ := url.ParseQuery(rawQuery)
		r, err := parseRequest(http.MethodPut, name, query, kind, []byte(body))
		if err == nil && name != "" && strings.TrimSpace(r.Topic) != strings.TrimSpace(name) {
			t.Errorf("a request for %q went to %q", name, r.Topic)
		}
		if done := progress(body); done != nil && !(*done >= 0 && *done <= 1) {
			t.Errorf("%q has the progress %v", body, *done)
		}
	})
}

func TestARateHoldsUpOnlyItsOwnHolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r rates
		allowed := 0
		for r.allow("ci", true) {
			allowed++
		}
		if allowed != 250 || !r.allow("ci", false) || !r.allow("other", true) {
			t.Errorf("%d writes were allowed, or the limit spread", allowed)
		}
		time.Sleep(time.Second)
		if !r.allow("ci", true) {
			t.Error("the limit did not pass")
		}
	})
}

func TestAPageThatLagsIsCutOffAndHoldsUpNobody(t *testing.T) {
	b := &Board{Publisher: &publish.Publisher{Paths: paths.Paths{State: t.TempDir(), UserConfig: filepath.Join(t.TempDir(), "none")}}}
	slow, quick := b.subscribe(), b.subscribe()
	for range 2 * maxBehind {
		<-quick
		b.update(b.store(), time.Now())
	}
	if b.feed.pages[slow] || !b.feed.pages[quick] {
		t.Errorf("slow is open: %v; quick is open: %v", b.feed.pages[slow], b.feed.pages[quick])
	}
}

func TestAClearedCardLeavesTheFeed(t *testing.T) {
	b := &Board{Publisher: &publish.Publisher{Paths: testhome.New(t, "")}}
	page := b.subscribe()
	<-page
	next := func(value string) string {
		test.Must(b.Publisher.Publish(t.Context(), publish.Request{Topic: "ci", Value: value}))
		b.update(b.store(), time.Now())
		return gjson.GetBytes(bytes.TrimPrefix(<-page, []byte("data: ")), `{"set":set.#,"gone":gone.#}`).Raw
	}
	test.Equal(t, "the event for a publish", next("x"), `{"set":1}`)
	test.Equal(t, "the event for a clear", next(""), `{"gone":1}`)
	test.Equal(t, "the cards that are kept", len(b.feed.cards), 0)
}

func TestTheBoardIsUnsureWhileItCannotKnow(t *testing.T) {
	const failed = "The board cannot see the agents: x"
	for name, c := range map[string]struct {
		report Windows
		want   event
	}{
		"all is known":        {Windows{}, event{}},
		"a source has failed": {Windows{Errors: []string{"x"}}, event{Unsure: true, Troubles: []string{failed}}},
		"hooks are missing":   {Windows{Unknown: []string{"run install"}}, event{Unsure: true, Unknown: []string{"run install"}}},
	} {
		b := &Board{Publisher: &publish.Publisher{Paths: testhome.New(t, "")}}
		b.ShowWindows(c.report)
		b.update(b.store(), time.Time{})
		test.Equal(t, "the event when "+name, b.feed.last, c.want)
	}
}

func TestAWindowsCardHasItsOwnTopicsAndItsProjects(t *testing.T) {
	p := testhome.New(t, "")
	topics := []core.Topic{
		{Name: "tests", Value: "x", Project: p.Project}, {Name: "step", Value: "x", Window: 7},
		{Name: "note", Value: "x"}, {Name: "step", Value: "x", Window: 8}, {Name: "tests", Value: "x", Project: testhome.Worktree(p).Project},
	}
	asks := Window{Name: "shop", Number: 7, Folder: p.Project, Reason: "question"}
	cards := windowCards([]Window{asks, {Name: "idle"}}, topics)
	test.Equal(t, "the count of cards", len(cards), 1)
	test.Equal(t, "the name", cards[0].Name, "shop")
	test.Equal(t, "the topics", cards[0].Topics, []string{store.Key(topics[1]), store.Key(topics[0])})
	asks.Number = 0
	test.Equal(t, "the topics of a window on another machine", topicsOf(asks, topics), nil)
}

func TestNotesAddedAtOnceAllStayAndShowWhole(t *testing.T) {
	b := &Board{Publisher: &publish.Publisher{Paths: testhome.New(t, "")}}
	var pages sync.WaitGroup
	for range 8 {
		pages.Go(func() {
			r := httptest.NewRequest(http.MethodPost, "/notes", strings.NewReader("金曜日まではマージしない"))
			b.addNote(httptest.NewRecorder(), r.WithContext(context.WithValue(t.Context(), visitorKey{}, visitor{})))
		})
	}
	pages.Wait()
	notes := test.Must(b.store().All(time.Now()))
	test.Equal(t, "the count of notes", len(notes), 8)
	test.Equal(t, "the size", notes[0].Size, 24)
}

func TestGroupsCanBeToldApart(t *testing.T) {
	topics := []core.Topic{
		{Project: "/a/shop", Repo: "/a/shop/.git"}, {Project: "/b/wt", Repo: "/b/shop/.git"}, {Project: "/c/web"}, {Window: 7}, {Window: 8},
	}
	groups, titles := groupsOf(topics, []Window{{Name: "api-3", Number: 7}}), ""
	for _, topic := range topics {
		titles += groups[placeOf(topic)].Title + "|"
	}
	test.Equal(t, "the titles", filepath.ToSlash(titles), "shop (/a)|shop (/b) › wt|web|api-3|process 8|")
}

func TestAStoredTokenStays(t *testing.T) {
	state := t.TempDir()
	test.Check(os.CopyFS(state, os.DirFS("testdata")))
	test.Equal(t, "the token", test.Must(LocalToken(state)), "BOARDBOARDBOARDBOARDBOARDB")
}
