package render_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

func TestMain(m *testing.M) {
	// Defaults only: the command line is parsed later, and can pick another seed.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var (
	osc8    = regexp.MustCompile("\x1b]8;;[!-~]*?\x1b\\\\")
	isolate = regexp.MustCompile("\u2068([^\u2068\u2069]*)\u2069")
	noon    = time.Date(2026, 4, 17, 12, 0, 0, 0, time.UTC)
	sgr     = regexp.MustCompile("\x1b\\[[0-9;]+m")
)

func drawDefault(t *testing.T, topics []core.Topic, options render.Options) render.Line {
	layout, _ := render.Default{}.Format(t.Context(), render.NewFrame(topics, options, noon))
	return render.Fit(layout, options)
}

func TestDefaultFormatter(t *testing.T) {
	topic := func(name string, level core.Level, age time.Duration) core.Topic {
		return core.Topic{Name: name, Value: name, Size: 16, Level: level, Updated: noon.Add(-age)}
	}
	topics := []core.Topic{
		topic("newest", "", 0), topic("good", core.OK, time.Minute), {Name: "empty", Size: 16},
		topic("risky", core.Warn, time.Hour), topic("broken", core.Error, time.Hour), topic("deploy", "", 200*time.Minute),
	}
	options := render.Options{Ruler: render.Ruler{Ellipsis: "…"}, Separator: " | ", StaleAfter: core.Duration(2 * time.Hour)}
	const want = "newest | \x1b[32mgood\x1b[0m | \x1b[33mrisky\x1b[0m | \x1b[31mbroken\x1b[0m | \x1b[2mdeploy (3h)\x1b[0m"
	if got := drawDefault(t, topics, options).ANSI(); got != want {
		t.Errorf("got %q", got)
	}
	for _, c := range []struct {
		columns, rows int
		pin           []string
		want          string
	}{
		{44, 1, nil, "newest | good | risky | broken | deploy (3h)"},
		{43, 1, nil, "newest | good | risky | broken +1"},
		{26, 1, nil, "newest | risky | broken +2"},
		{17, 1, nil, "risky | broken +3"},
		{9, 1, nil, "broken +4"},
		{7, 1, nil, "bro… +4"},
		{4, 1, nil, "bro…"},
		{0, 1, []string{"deploy", "absent", "good"}, "deploy (3h) | good | newest | risky | broken"},
		{23, 1, []string{"deploy"}, "deploy (3h) | broken +3"},
		{22, 2, nil, "newest | good | risky\nbroken | deploy (3h)"},
		{17, 2, nil, "newest | good\nrisky | broken +1"},
		{14, 2, nil, "newest | risky\nbroken +2"},
	} {
		options.Columns, options.MaxRows, options.Pin = c.columns, c.rows, c.pin
		if got := drawDefault(t, topics, options).Plain(); got != c.want {
			t.Errorf("%d columns, %d rows: got %q, want %q", c.columns, c.rows, got, c.want)
		}
	}
}

var answers = []struct {
	row     string
	columns int
	want    string
}{
	{
		`{"segments":[{"spans":[{"text":"a","min_width":3},{"text":"b","min_width":3,"align":"right"},{"text":"c","min_width":4,` +
			`"align":"center"},{"text":"long","max_width":3}]}]}`,
		0,
		"a    b c  lo…",
	},
	{
		`{"segments":[{"spans":[{"text":"a","fg":"bright-red","bg":"17","bold":true},{"text":"b","fg":"#0080ff","italic":true,` +
			`"underline":true},{"text":"c","fg":"31m\u001b[2J","bg":"256"}]}]}`,
		0,
		"<1;91;48;5;17>a<0><3;4;38;2;0;128;255>b<0>c",
	},
	{
		`{"separator":[{"text":">","fg":"previous","bg":"next"}],"end":[{"text":")","fg":"previous"}],"segments":[{"priority":1,` +
			`"spans":[{"text":"a","bg":"red"}]},{"spans":[{"text":"bbbbbb","bg":"green"}]},{"priority":1,"spans":[{"text":"c","bg":"blue"}]}]}`,
		7,
		"<41>a<0><31;44>><0><44>c<0><34>)<0> +1",
	},
	{
		`{"separator":[{"text":"|"}],"segments":[{"spans":[{"text":"a"}]},{"spans":[{"text":"\u0007"}]},{},{"spans":[{"text":"b\nc"}]}]}`,
		0,
		"a|b c",
	},
	{`{"segments":[{"spans":[{"text":"abc"},{"text":"def","bold":true},{"text":"ghi"}]}]}`, 6, "abc<1>de…<0>"},
	{`{"separator":[` + strings.Repeat(`{"text":"-"},`, 16) + `{"text":"!"}],"segments":[{"spans":[{"text":"a"}]},{"spans":[{"text":"b"}]}]}`,
		0, "a----------------b"},
}

func fitJSON(answer string, columns int) (render.Line, error) {
	var layout render.Layout
	err := json.Unmarshal([]byte(answer), &layout)
	return render.Fit(layout, render.Options{Ruler: render.Ruler{Ellipsis: "…"}, Columns: columns}), err
}

func TestFit(t *testing.T) {
	for _, c := range answers {
		line, err := fitJSON(`{"rows":[`+c.row+`]}`, c.columns)
		got := sgr.ReplaceAllStringFunc(line.ANSI(), func(code string) string { return "<" + code[2:len(code)-1] + ">" })
		if err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.row, got, err, c.want)
		}
	}
}

func TestAtMostEightRows(t *testing.T) {
	row := render.Row{Segments: []render.Segment{{Spans: []render.Span{{Text: "x"}}}}}
	for given, want := range map[int]int{8: 8, 9: 8} {
		var layout render.Layout
		for range given {
			layout.Rows = append(layout.Rows, row)
		}
		if got := strings.Count(render.Fit(layout, render.Options{}).Plain(), "x"); got != want {
			t.Errorf("%d rows drawn of %d", got, given)
		}
	}
}

func TestNoticeNeverCostsASegment(t *testing.T) {
	layout := render.Layout{Notice: "! broken", Rows: []render.Row{{Segments: []render.Segment{{Spans: []render.Span{{Text: "topic"}}}}}}}
	for columns, want := range map[int]string{0: "topic ! broken", 14: "topic ! broken", 13: "topic\n! broken"} {
		if got := render.Fit(layout, render.Options{Columns: columns}).Plain(); got != want {
			t.Errorf("%d columns: %q", columns, got)
		}
	}
}

// checkSafe returns the line's rows, having checked what holds for any line.
func checkSafe(t interface{ Fatalf(string, ...any) }, line render.Line, options render.Options) []string {
	if bare := osc8.ReplaceAllString(sgr.ReplaceAllString(line.ANSI(), ""), ""); bare != line.Plain() {
		t.Fatalf("%+q and %+q differ in more than colour", line.ANSI(), line.Plain())
	}
	rows := strings.Split(isolate.ReplaceAllString(line.Plain(), "$1"), "\n")
	for _, row := range rows {
		if strings.ContainsFunc(row, unsafeRune) || options.Columns > 0 && options.Width(row) > options.Columns {
			t.Fatalf("unsafe or wider than %d: %+q", options.Columns, row)
		}
	}
	return rows
}

func FuzzFormatterAnswer(f *testing.F) {
	for _, c := range answers {
		f.Add(`{"rows":[`+c.row+`]}`, uint8(c.columns))
	}
	f.Fuzz(func(t *testing.T, answer string, columns uint8) {
		line, _ := fitJSON(answer, int(columns))
		if rows := checkSafe(t, line, render.Options{Columns: int(columns)}); len(rows) > render.MaxRows {
			t.Fatalf("%d rows", len(rows))
		}
	})
}

func drawOptions(t *rapid.T) render.Options {
	return render.Options{
		Ruler:   render.Ruler{Ellipsis: "…", AmbiguousWide: rapid.Bool().Draw(t, "wide")},
		Columns: rapid.IntRange(1, 90).Draw(t, "columns"), MaxRows: rapid.IntRange(1, 3).Draw(t, "rows"), Separator: "|",
	}
}

func drawTopics(t *rapid.T, piece *rapid.Generator[string]) []core.Topic {
	var topics []core.Topic
	for i, pieces := range rapid.SliceOfN(rapid.SliceOfN(piece, 0, 20), 0, 12).Draw(t, "values") {
		topics = append(topics, core.Topic{
			Name: fmt.Sprint(i), Value: strings.Join(pieces, ""), Size: rapid.IntRange(1, 40).Draw(t, "size"), Updated: noon,
			Level: rapid.SampledFrom([]core.Level{"", core.OK, core.Warn, core.Error}).Draw(t, "level"),
		})
	}
	return topics
}

func TestAnyValuesFitAndLetNoControlOut(outer *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\x1b[31m", "\x1b]0;", "\x1b", "\a", "\n", "\r", "\u009b", "\x9b", "\u202e", "\u200d", "\uFE0F", "\u0301", "❤", "测", "🇳", "→",
	}))
	rapid.Check(outer, func(t *rapid.T) {
		options := drawOptions(t)
		if rows := checkSafe(t, drawDefault(outer, drawTopics(t, piece), options), options); len(rows) > options.MaxRows {
			t.Fatalf("too many rows: %q", rows)
		}
	})
}

// The widths here are written down, so they check the ruler too.
func TestNoClusterIsSplit(outer *testing.T) {
	clusters := []string{"👨\u200d👩\u200d👧", "❤\uFE0F", "🇳🇱", "✌🏽", "\u1112\u1161\u11ab", "测", "q\u0323\u0307", "a"}
	cells := []string{"##", "##", "##", "##", "##", "##", "#", "#"}
	pairs := []string{"…", "#", "|", "#"}
	for i := range clusters {
		pairs = append(pairs, clusters[i], cells[i])
	}
	whole := regexp.MustCompile(`^#*( \+\d+)?$`)
	rapid.Check(outer, func(t *rapid.T) {
		options := drawOptions(t)
		options.AmbiguousWide = false
		for row := range strings.SplitSeq(drawDefault(outer, drawTopics(t, rapid.SampledFrom(clusters)), options).Plain(), "\n") {
			if grid := strings.NewReplacer(pairs...).Replace(row); !whole.MatchString(grid) || len(grid) > options.Columns {
				t.Fatalf("%+q has a split cluster or is wider than %d", row, options.Columns)
			}
		}
	})
}
