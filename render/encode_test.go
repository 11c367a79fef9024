package render_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

func lineOfSpans(options render.Options, spans ...render.Span) render.Line {
	return render.Fit(render.Layout{Rows: []render.Row{{Segments: []render.Segment{{Spans: spans}}}}}, options)
}

func TestEachEncoderWritesEachKindOfColour(t *testing.T) {
	for _, c := range []struct {
		span                    render.Span
		ansi, tmux, pango, json string
	}{
		{
			render.Span{FG: "red", BG: "bright-black"}, "31;100", "fg=red,bg=brightblack", `foreground="#cd0000" background="#7f7f7f"`,
			`"fg":"red","bg":"bright-black"`,
		},
		{
			render.Span{FG: "bright-red", Bold: true}, "1;91", "bold,fg=brightred", `weight="bold" foreground="#ff0000"`,
			`"bold":true,"fg":"bright-red"`,
		},
		{render.Span{BG: "67", Dim: true}, "2;48;5;67", "dim,bg=colour67", `alpha="60%" background="#5f87af"`, `"dim":true,"bg":"#5f87af"`},
		{render.Span{FG: "#010203"}, "38;2;1;2;3", "fg=#010203", `foreground="#010203"`, `"fg":"#010203"`},
	} {
		c.span.Text = "x"
		line := lineOfSpans(render.Options{}, c.span)
		test.Equal(t, "ANSI", line.ANSI(), "\x1b["+c.ansi+"mx\x1b[0m")
		test.Equal(t, "tmux", line.Tmux(), "#[push-default]#["+c.tmux+"]x#[default]#[pop-default]")
		test.Equal(t, "Pango", line.Pango(), "<span "+c.pango+">x</span>")
		test.Equal(t, "JSON", line.JSON(), `{"rows":[[{"text":"x",`+c.json+`}]]}`)
		test.Equal(t, "unstyled", line.Unstyled().ANSI(), "x")
	}
	test.Equal(t, "red is a colour", render.IsColor("red"), true)
	test.Equal(t, "reddish is a colour", render.IsColor("reddish"), false)
	reduced := lineOfSpans(render.Options{}, render.Span{Text: "x", FG: "red", BG: "#5f88ad"}).ANSI256()
	test.Equal(t, "in 256 colours", reduced, "\x1b[31;48;5;67mx\x1b[0m")
}

func TestTextStaysTextInEachEncoder(t *testing.T) {
	line := lineOfSpans(render.Options{}, render.Span{Text: `<"#S##`})
	test.Equal(t, "tmux", line.Tmux(), `<"##S###[]###[]`)
	test.Equal(t, "Pango", line.Pango(), `&lt;"#S##`)
	row := render.Row{Segments: []render.Segment{{Spans: []render.Span{{Text: `"`}, {Text: "b", URL: "https://a"}}}}}
	const encoded = `[{"text":"\""},{"text":"b","url":"https://a"}]`
	twoRows := render.Fit(render.Layout{Rows: []render.Row{row, row}}, render.Options{})
	test.Equal(t, "JSON", twoRows.JSON(), `{"rows":[`+encoded+","+encoded+`]}`)
	test.Equal(t, "JSON of nothing", render.Line{}.JSON(), `{"rows":[]}`)
}

func TestRightToLeftTextIsIsolated(t *testing.T) {
	for text, want := range map[string]bool{
		"שלום": true, "ﬠ": true, "ﺍ": true, "𐤀": true, "𞤀": true, "abc": false, "क": false, "ｱ": false, "😀": false,
	} {
		test.Equal(t, text+" is isolated", lineOfSpans(render.Options{}, render.Span{Text: text}).Plain() == "\u2068"+text+"\u2069", want)
	}
}

func TestAgesRoundDownAndCountdownsUp(t *testing.T) {
	for text, want := range map[string]struct{ age, countdown string }{
		"59.5s": {"59s", "1m"}, "1m": {"1m", "1m"}, "61s": {"1m", "2m"}, "1h": {"1h", "1h"}, "1h0m1s": {"1h", "1h1m"},
		"24h": {"1d", "1d"}, "24h1m": {"1d", "1d1h"}, "51h": {"2d", "2d3h"},
	} {
		d := test.Must(time.ParseDuration(text))
		test.Equal(t, "the age "+text, render.Age(d), want.age)
		test.Equal(t, "the countdown "+text, render.Countdown(d), want.countdown)
	}
}

func TestFillsDividersAndEnds(t *testing.T) {
	block := func(text, bg string) render.Segment {
		return render.Segment{Spans: []render.Span{{Text: text, BG: bg}}}
	}
	fill := render.Segment{Spans: []render.Span{{Text: ".", Fill: true}}}
	a, b, c := block("a", "1"), block("b", "1"), block("c", "2")
	for _, try := range []struct {
		columns  int
		segments []render.Segment
		want     string
	}{
		{20, []render.Segment{a, b, c}, "a|b>c]"}, {0, []render.Segment{a, fill, c}, "a>c]"},
		{8, []render.Segment{a, fill, c}, "a]....c]"}, {5, []render.Segment{a, fill, c}, "a].c]"}, {4, []render.Segment{a, fill, c}, "a]c]"},
		{5, []render.Segment{fill, a}, "...a]"}, {2, []render.Segment{fill, a}, "a]"}, {8, []render.Segment{fill, a, fill}, "...a]"},
		{10, []render.Segment{a, fill, b, fill, c}, "a]..b]..c]"},
	} {
		row := render.Row{
			Segments:  try.segments,
			Separator: []render.Span{{Text: ">"}},
			Divider:   []render.Span{{Text: "|"}},
			End:       []render.Span{{Text: "]"}},
		}
		test.Equal(t, "the row", render.Fit(render.Layout{Rows: []render.Row{row}}, render.Options{Columns: try.columns}).Plain(), try.want)
	}
}

func TestShortFormsComeBeforeDropsAndOnlyAsFarAsNeeded(t *testing.T) {
	segment := func(long, short string) render.Segment {
		return render.Segment{Spans: []render.Span{{Text: long}}, Short: []render.Span{{Text: short}}}
	}
	row := render.Row{Segments: []render.Segment{segment("aaaa", "a"), segment("bbbb", "b"), segment("c", "longer")}, Omitted: 2}
	for columns, want := range map[int]string{12: "aaaabbbbc +2", 11: "aaaabc +2", 9: "aaaabc +2", 8: "abc +2", 5: "ab +3"} {
		got := render.Fit(render.Layout{Rows: []render.Row{row}}, render.Options{Columns: columns}).Plain()
		test.Equal(t, fmt.Sprint(columns, " columns"), got, want)
	}
}

func TestWhatAFrameAddsToAValue(t *testing.T) {
	options := render.Options{StaleAfter: core.Duration(time.Hour), Projects: []string{"/shop"}, Offline: []string{"team"}}
	for want, topic := range map[string]core.Topic{
		"x":                    {Updated: test.Noon.Add(-time.Hour), Project: "/shop", Repo: "r"},
		"x (2h)":               {Updated: test.Noon.Add(-2 * time.Hour)},
		"wt: x (in 5m)":        {Updated: test.Noon.Add(-2 * time.Hour), Until: test.Noon.Add(5 * time.Minute), Project: "/wt", Repo: "r"},
		"x (0s ago)":           {Updated: test.Noon, Until: test.Noon},
		"box: x (out of date)": {Updated: test.Noon, Channel: "team", From: "box"},
	} {
		topic.Name, topic.Value, topic.Size = "t", "x", 9
		layout := test.Must(render.Default{}.Format(t.Context(), render.NewFrame([]core.Topic{topic}, options, test.Noon)))
		test.Equal(t, "the line", render.Fit(layout, options).Plain(), want)
	}
}
