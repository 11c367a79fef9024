package render_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

func TestRowsShortenDropAndFill(t *testing.T) {
	const fill = `{"spans":[{"fill":true}]}`
	const row = `{"separator":[{"text":"|"}],"segments":[{"priority":2,"spans":[{"text":"left"}]},` + fill +
		`,{"minor":true,"spans":[{"text":"long form"}],"short":[{"text":"lf"}]},{"priority":1,"spans":[{"text":"end"}]}]}`
	for _, c := range []struct {
		row     string
		columns int
		want    string
	}{
		{row, 0, "left|long form|end"}, {row, 21, "left    long form|end"}, {row, 17, "left       lf|end"},
		{row, 10, "left   end"}, {row, 7, "left +1"},
		{`{"segments":[` + fill + `,{"spans":[{"text":"mid"}]},` + fill + `]}`, 10, "\u2800   mid"},
		{`{"segments":[{"spans":[{"text":"a"},{"text":"-","fill":true},{"text":"b"}]}]}`, 6, "a----b"},
	} {
		if line, err := fitJSON(`{"rows":[`+c.row+`]}`, c.columns); err != nil || line.Plain() != c.want {
			t.Errorf("%d columns: got %q, %v; want %q", c.columns, line.Plain(), err, c.want)
		}
	}
}

func TestAnyRowWithFillsFits(outer *testing.T) {
	span := rapid.Custom(func(t *rapid.T) render.Span {
		return render.Span{Text: rapid.SampledFrom([]string{"", "-", "测", "some text"}).Draw(t, "text"), Fill: rapid.Bool().Draw(t, "fill")}
	})
	spans := rapid.SliceOfN(span, 0, 3)
	rapid.Check(outer, func(t *rapid.T) {
		row, options := render.Row{Separator: spans.Draw(t, "separator"), End: spans.Draw(t, "end")}, drawOptions(t)
		for range rapid.IntRange(0, 8).Draw(t, "segments") {
			row.Segments = append(row.Segments, render.Segment{Spans: spans.Draw(t, "spans"), Short: spans.Draw(t, "short")})
		}
		checkSafe(t, render.Fit(render.Layout{Rows: []render.Row{row}}, options), options)
	})
}

func TestWhatGoesAroundAValue(t *testing.T) {
	options := render.Options{Separator: " | ", Projects: []string{"/w/shop"}, Offline: []string{"far"}}
	for want, topic := range map[string]core.Topic{
		"v":                          {Project: "/w/shop", Repo: "r"},
		"fix-login: v":               {Project: "/w/fix-login", Repo: "r"},
		"box: v (out of date)":       {Channel: "far", From: "box"},
		"v (in 12m)":                 {Until: noon.Add(12*time.Minute - time.Second)},
		"v (in 1h5m)":                {Until: noon.Add(65 * time.Minute)},
		"v (in 2d1h)":                {Until: noon.Add(48*time.Hour + time.Minute)},
		"v (3m ago)":                 {Until: noon.Add(-3 * time.Minute)},
		"\x1b[31mv (overdue)\x1b[0m": {Expect: 1, Level: core.OK},
		"v\x00":                      {URL: "javascript:x"},

		"\x1b]8;;https://a/%C3%A9\x1b\\v\x1b]8;;\x1b\\": {URL: "https://a/é"},
	} {
		topic.Name, topic.Value, topic.Size, topic.Updated = "t", "v", 16, noon.Add(-time.Second)
		if got := drawDefault(t, []core.Topic{topic}, options).ANSI(); got != strings.TrimSuffix(want, "\x00") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestGrowAndSharedTopics(t *testing.T) {
	topics := []core.Topic{
		{Name: "s", Value: "shared error", Size: 16, Level: core.Error, Channel: "team", Updated: noon},
		{Name: "a", Value: "abcdefghijklmnop", Size: 4, Updated: noon},
		{Name: "b", Value: "123456", Size: 4, Updated: noon},
	}
	for columns, want := range map[int]string{
		0: "shared error|abcdefghijklmnop|123456", 28: "shared error|abcdefg~|123456", 14: "abcd~|1234~ +1",
	} {
		options := render.Options{Ruler: render.Ruler{Ellipsis: "~"}, Separator: "|", Grow: true, Columns: columns}
		if got := drawDefault(t, topics, options).Plain(); got != want {
			t.Errorf("%d columns: %q", columns, got)
		}
	}
}

func TestRightToLeftValuesAreIsolated(t *testing.T) {
	topics := []core.Topic{{Name: "a", Value: "שלום", Size: 9, Updated: noon}, {Name: "b", Value: "تم 3", Size: 9, Updated: noon}}
	if got := drawDefault(t, topics, render.Options{Separator: " | "}).ANSI(); got != "\u2068שלום\u2069 | \u2068تم 3\u2069" {
		t.Errorf("%+q", got)
	}
}
