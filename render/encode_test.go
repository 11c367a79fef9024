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
		test.Prints(t, "\x1b["+c.ansi+"mx\x1b[0m", line.ANSI())
		test.Prints(t, "#[push-default]#["+c.tmux+"]x#[default]#[pop-default]", line.Tmux())
		test.Prints(t, "<span "+c.pango+">x</span>", line.Pango())
		test.Prints(t, `{"rows":[[{"text":"x",`+c.json+`}]]} x`, line.JSON(), line.Unstyled().ANSI())
	}
	test.Prints(t, "true false", render.IsColor("red"), render.IsColor("reddish"))
}

func TestTextStaysTextInEachEncoder(t *testing.T) {
	line := lineOfSpans(render.Options{}, render.Span{Text: `<"#S##`})
	test.Prints(t, `<"##S###[]###[] &lt;"#S##`, line.Tmux(), line.Pango())
	row := render.Row{Segments: []render.Segment{{Spans: []render.Span{{Text: `"`}, {Text: "b", URL: "https://a"}}}}}
	const encoded = `[{"text":"\""},{"text":"b","url":"https://a"}]`
	test.Prints(t, `{"rows":[`+encoded+","+encoded+`]} {"rows":[]}`,
		render.Fit(render.Layout{Rows: []render.Row{row, row}}, render.Options{}).JSON(), render.Line{}.JSON())
}

func TestRightToLeftTextIsIsolated(t *testing.T) {
	for text, want := range map[string]bool{
		"שלום": true, "ﬠ": true, "ﺍ": true, "𐤀": true, "𞤀": true, "abc": false, "क": false, "ｱ": false, "😀": false,
	} {
		test.Prints(t, fmt.Sprint(want), lineOfSpans(render.Options{}, render.Span{Text: text}).Plain() == "\u2068"+text+"\u2069")
	}
}

func TestAgesRoundDownAndCountdownsUp(t *testing.T) {
	for text, want := range map[string]string{
		"59.5s": "59s 1m", "1m": "1m 1m", "61s": "1m 2m", "1h": "1h 1h", "1h0m1s": "1h 1h1m", "24h": "1d 1d", "24h1m": "1d 1d1h",
		"51h": "2d 2d3h",
	} {
		d := test.Must(time.ParseDuration(text))
		test.Prints(t, want, render.Age(d), render.Countdown(d))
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
		test.Prints(t, try.want, render.Fit(render.Layout{Rows: []render.Row{row}}, render.Options{Columns: try.columns}).Plain())
	}
}

func TestShortFormsComeBeforeDropsAndOnlyAsFarAsNeeded(t *testing.T) {
	segment := func(long, short string) render.Segment {
		return render.Segment{Spans: []render.Span{{Text: long}}, Short: []render.Span{{Text: short}}}
	}
	row := render.Row{Segments: []render.Segment{segment("aaaa", "a"), segment("bbbb", "b"), segment("c", "longer")}, Omitted: 2}
	for columns, want := range map[int]string{12: "aaaabbbbc +2", 11: "aaaabc +2", 9: "aaaabc +2", 8: "abc +2", 5: "ab +3"} {
		test.Prints(t, want, render.Fit(render.Layout{Rows: []render.Row{row}}, render.Options{Columns: columns}).Plain())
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
		test.Prints(t, want, render.Fit(layout, options).Plain())
	}
}
