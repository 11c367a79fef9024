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
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/roster"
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
		return gjson.GetBytes(bytes.TrimPrefix(<-page, []byte("data: ")), "[set.#,gone.#,unsure]").Raw
	}
	test.Prints(t, "[1] [1] 0", next("x"), next(""), len(b.feed.cards))
	b.ShowAgents(fleet.Report{Errors: []string{"exit 1"}}, true)
	test.Prints(t, "[true] [The board cannot see the agents: exit 1]", next(""), b.feed.last.Troubles)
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
	test.Prints(t, "8 24", len(notes), notes[0].Size)
}

func TestGroupsCanBeToldApart(t *testing.T) {
	topics := []core.Topic{
		{Project: "/a/shop", Repo: "/a/shop/.git"}, {Project: "/b/wt", Repo: "/b/shop/.git"}, {Project: "/c/web"}, {Window: 7}, {Window: 8},
	}
	groups, titles := groupsOf(topics, []roster.Member{{Name: "api-3", PID: 7}}), ""
	for _, topic := range topics {
		titles += groups[placeOf(topic)].Title + "|"
	}
	test.Prints(t, "shop (/a)|shop (/b) › wt|web|api-3|process 8|", filepath.ToSlash(titles))
}

func TestAStoredTokenStays(t *testing.T) {
	state := t.TempDir()
	test.Check(os.CopyFS(state, os.DirFS("testdata")))
	test.Prints(t, "BOARDBOARDBOARDBOARDBOARDB", test.Must(LocalToken(state)))
}
