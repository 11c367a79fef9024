package board

import (
	"cmp"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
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
		if r, err := parseRequest(
			http.MethodPut,
			name,
			query,
			kind,
			[]byte(body),
		); err == nil && name != "" &&
			strings.TrimSpace(r.Topic) != strings.TrimSpace(name) {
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
