package segment

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

var noon = time.Date(2026, 4, 17, 12, 0, 0, 0, time.UTC)

func draw(line string, host hostjson.Host, columns int, topics ...core.Topic) render.Line {
	var rows [][]string
	for row := range strings.SplitSeq(line, ";") {
		rows = append(rows, strings.Fields(row))
	}
	options := render.Options{
		Ruler:     render.Ruler{Ellipsis: "…"},
		Separator: "|",
		Columns:   columns,
		Colors:    map[string]string{"error": "#d20f39"},
	}
	frame := render.NewFrame(topics, options, noon)
	frame.Line = Draw(rows, &Input{Host: host, Frame: frame})
	return render.Fit(test.Must(render.Default{}.Format(context.Background(), frame)), options)
}

const everything = "folder model effort context limits cost duration lines session pr host:vim.mode"

func TestEachSegment(t *testing.T) {
	const want = "shop|Opus|high|███░░░░░ 42%|5h 24% (3h) 7d 41% (3d4h)|$0.42|1m|+12 -3|checkout|#57 approved|12:00|a:b|2.1.358"
	if got := draw(everything+" clock text:a:b host:version", hostjson.Sample("/nowhere/shop", noon), 0).Plain(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestDataOfAnotherTypeVanishes(t *testing.T) {
	for _, host := range []hostjson.Host{
		"", `{"cwd":1,"model":"x","context_window":{"used_percentage":null},"rate_limits":[{"used_percentage":1}],"vim":{"mode":{}}}`,
		`{"model":{"display_name":5},"cost":{"total_cost_usd":"1","total_duration_ms":-1},"pr":{"number":"1"},"rate_limits":{"a":1,` +
			`"b":{"used_percentage":"1"}}}`,
	} {
		if got := draw("text:a "+everything+" text:b", host, 0).Plain(); got != "a|b" {
			t.Errorf("%s: %s", host, got)
		}
	}
}

func TestFillingTurnsToWarnAndError(t *testing.T) {
	got := draw(
		"context limits",
		`{"context_window":{"used_percentage":70},"rate_limits":{"seven_day_opus":{"used_percentage":90.9}}}`,
		0,
	).ANSI()
	if got != "\x1b[33m█████░░░ 70%\x1b[0m|\x1b[38;2;210;15;57m7d opus 90%\x1b[0m" {
		t.Errorf("%q", got)
	}
}

func TestNarrowingShortensThenDrops(t *testing.T) {
	topics := []core.Topic{
		{Name: "a", Value: "note", Size: 9, Updated: noon},
		{Name: "ci-1", Value: "bad", Size: 9, Level: core.Error, Updated: noon},
	}
	for columns, want := range map[int]string{
		60: "shop|███░░░░░ 42%|bad|note   5h 24% (3h) 7d 41% (3d4h)|$0.42", 50: "shop|███░░░░░ 42%|bad|note     5h 24% 7d 41%|$0.42",
		37: "shop|42%|bad|note 5h 24% 7d 41%|$0.42", 31: "shop|42%|bad|note 5h 24% 7d 41%", 17: "shop|42%|bad|note", 16: "shop|42%|bad +1",
		6: "bad +1",
	} {
		got := draw("folder context topic:ci-* topics fill limits cost", hostjson.Sample("/nowhere/shop", noon), columns, topics...).Plain()
		if got != want {
			t.Errorf("%d columns: %q", columns, got)
		}
	}
	if got := draw("topics;model;topic:ci-*", "", 0, topics...).Plain(); got != "note\nbad" {
		t.Errorf("%q", got)
	}
}

func FuzzAnyHostJSONFits(f *testing.F) {
	f.Add(string(hostjson.Sample("/a\x1b[2J", noon)), uint8(40))
	f.Fuzz(func(t *testing.T, host string, columns uint8) {
		got := strings.NewReplacer("\u2068", "", "\u2069", "").
			Replace(draw(everything+" fill clock", hostjson.Host(host), int(columns)+1).Plain())
		if strings.ContainsFunc(got, unicode.IsControl) || (render.Ruler{}).Width(got) > int(columns)+1 {
			t.Fatalf("%q", got)
		}
	})
}

func TestFiguresThatAHostGetsWrong(t *testing.T) {
	limit := func(fields string) string { return `{"rate_limits":{"five_hour":{` + fields + `}}}` }
	in := func(minutes time.Duration) int64 { return noon.Add(minutes * time.Minute).Unix() }
	for _, c := range [][3]string{
		{"limits", limit(fmt.Sprint(`"used_percentage":100,"resets_at":`, in(-120))), ""},
		{"limits", limit(`"used_percentage":1776420060`), ""},
		{"limit:5h limit:7d", limit(`"used_percentage":103`), "5h 103%"},
		{"limits", limit(`"used_percentage":28.999999999999996`), "5h 29%"},
		{"pace", limit(fmt.Sprint(`"used_percentage":80,"resets_at":`, in(180))), "5h runs out in 30m"},
		{"pace", limit(fmt.Sprint(`"used_percentage":39,"resets_at":`, in(180))), ""},
		{"context", `{"context_window":{"used_percentage":24,"current_context_used_percentage":92}}`, "███████░ 92%"},
		{
			"tokens", `{"context_window":{"context_window_size":200000,"current_usage":{"input_tokens":4000,"cache_read_input_tokens":80000}}}`,
			"84k/200k",
		},
		{"cache", fmt.Sprintf(`{"prompt_cache":{"expires_at":%d}}`, in(4)), "cache 4m"},
		{"cache", fmt.Sprintf(`{"prompt_cache":{"expires_at":%d}}`, in(-1)), ""},
		{"pr", `{"pr":{"number":12,"kind":"mr"}}`, "!12"},
		{"limits", limit(`"used_percentage":199.5`), "5h 199%"},
		{"limits", limit(fmt.Sprint(`"used_percentage":1,"resets_at":`, in(90)*1000)), "5h 1% (1h30m)"},
		{"limits", limit(`"used_percentage":1,"resets_at":"2026-04-17T12:00:10Z"`), "5h 1% (1m)"},
		{"limits", limit(`"used_percentage":1,"resets_at":0`), "5h 1%"},
		{"limits", limit(fmt.Sprint(`"used_percentage":1,"resets_at":`, in(0))), ""},
		{"pace", limit(`"used_percentage":80`), ""},
		{"pace", limit(fmt.Sprint(`"used_percentage":100,"resets_at":`, in(180))), ""},
		{"pace", fmt.Sprintf(`{"rate_limits":{"seven_day":{"used_percentage":50,"resets_at":%d}}}`, in(6*24*60)), "7d runs out in 1d"},
		{"tokens", `{"context_window":{"context_window_size":1000000,"used_percentage":12.55}}`, "125k/1M"},
		{"tokens", `{"context_window":{"context_window_size":1290000,"current_usage":999}}`, "999/1.2M"},
		{"tokens", `{"context_window":{"context_window_size":1000,"current_usage":0}}`, "0/1k"},
		{"tokens", `{"context_window":{"current_usage":5}}`, ""},
		{"cache", fmt.Sprintf(`{"prompt_cache":{"expires_at":%d}}`, in(0)), ""},
		{"cost", `{"cost":{"total_cost_usd":1e15}}`, ""},
		{"lines", `{"metrics":{"files":{"total_lines_added":1,"total_lines_removed":2}}}`, "+1 -2"},
	} {
		test.Equal(t, c[0]+" of "+c[1], draw(c[0], hostjson.Host(c[1]), 0).Plain(), c[2])
	}
}

func TestAGaugeTurnsExactlyAtItsThresholds(t *testing.T) {
	in := new(Input)
	for used, want := range map[float64]core.Level{69.9: "", 70: core.Warn, 89.9: core.Warn, 90: core.Error} {
		test.Equal(t, fmt.Sprint(used), in.gaugeLevel(used), want)
	}
	in.options = look.Options{Warn: new(60), Error: new(85)}
	for used, want := range map[float64]core.Level{59: "", 60: core.Warn, 85: core.Error} {
		test.Equal(t, fmt.Sprint(used, " with options"), in.gaugeLevel(used), want)
	}
}

func TestALimitThatIsNearlyUsedOutlastsInfoTopics(t *testing.T) {
	topics := slices.Repeat([]core.Topic{{Name: "t", Value: "sixteen cells...", Size: 16, Updated: noon}}, 4)
	test.Has(t, draw("limits cost topics", `{"rate_limits":{"seven_day":{"used_percentage":93}}}`, 60, topics...).Plain(), "7d 93%")
}

func TestEveryKindCanBeDrawn(t *testing.T) {
	placed := []string{look.Topics, look.SomeTopics, look.Fill}
	for _, kind := range look.Kinds {
		test.Equal(t, kind.Name+" has a function", drawers[kind.Name] != nil, !slices.Contains(placed, kind.Name))
	}
	test.Equal(t, "the functions", len(drawers), len(look.Kinds)-len(placed))
}

// segmentOf draws one segment alone.
func segmentOf(name string, in Input, topics ...core.Topic) render.Segment {
	in.Frame = render.NewFrame(topics, render.Options{Ruler: render.Ruler{Ellipsis: "…"}, Colors: in.Frame.Colors}, noon)
	return Draw([][]string{{name}}, &in)[0][0]
}

func TestOnlyTextThatTicksByTheSecondIsSteady(t *testing.T) {
	expires := func(seconds int64) string {
		return fmt.Sprintf(`{"prompt_cache":{"expires_at":%d}}`, noon.Unix()+seconds)
	}
	for _, c := range [][3]string{
		{"duration", `{"cost":{"total_duration_ms":59999}}`, "seconds"}, {"duration", `{"cost":{"total_duration_ms":60000}}`, ""},
		{"cache", expires(60), "soon"}, {"cache", expires(61), ""}, {"host:a_ms", `{"a_ms":1}`, "a_ms"}, {"host:a", `{"a":1}`, ""},
	} {
		test.Equal(t, c[0]+" of "+c[1], segmentOf(c[0], Input{Host: hostjson.Host(c[1])}).Steady, c[2])
	}
}

func TestASegmentsColourLinkLevelAndRank(t *testing.T) {
	in := Input{Host: hostjson.Sample("/shop", noon)}
	link := render.Span{Text: "#57 approved", FG: "133", URL: "https://example.com/shop/pull/57"}
	test.Equal(t, "a pull request", segmentOf("pr", in).Spans, []render.Span{link})
	test.Equal(t, "its rank", segmentOf("pr", in).Priority, -0.1)
	in.Frame.Colors = map[string]string{"model": "bold red on 3"}
	test.Equal(t, "the user's colour", segmentOf("model", in).Spans, []render.Span{{Text: "Opus", FG: "red", BG: "3", Bold: true}})

	in.Host = `{"pr":{"number":1,"url":"file:///x"},"context_window":{"context_window_size":100,"current_usage":75},
		"rate_limits":{"a":{"used_percentage":1},"b":{"used_percentage":95},"c":{"used_percentage":75}}}`
	test.Equal(t, "a link that is no web page", segmentOf("pr", in).Spans[0].URL, "")
	test.Equal(t, "the worst limit", segmentOf("limits", in).Level, core.Error)
	test.Equal(t, "the rank of an error", segmentOf("limits", in).Priority, 1.99)
	in.Options = map[string]look.Options{"tokens": {Bar: new(4), Priority: new(5.0)}}
	test.Equal(t, "tokens with a bar", segmentOf("tokens", in).Spans, []render.Span{{Text: "███░ 75/100", FG: "yellow"}})
	test.Equal(t, "a chosen rank, with a warning", segmentOf("tokens", in).Priority, 6)
}

func TestIconsFormatsAndMax(t *testing.T) {
	const host = `{"model":{"display_name":"Opus"},"rate_limits":{"a":{"used_percentage":1},"b":{"used_percentage":2}}}`
	for _, c := range []struct {
		name, icons string
		options     look.Options
		want        []string
	}{
		{"model", look.Unicode, look.Options{}, []string{"◆ Opus"}},
		{"model", look.Nerd, look.Options{Format: "<{}>"}, []string{"\uf2db <Opus>"}},
		{"model", look.Nerd, look.Options{Icon: new(""), Max: 4}, []string{"Opus"}},
		{"limits", "", look.Options{Max: 7, Format: "<{}>"}, []string{"<a 1%", " b…>"}},
		{"limits", "", look.Options{Max: 3}, []string{"a …"}},
	} {
		var got []string
		for _, span := range segmentOf(c.name, Input{Host: host, Icons: c.icons, Options: map[string]look.Options{c.name: c.options}}).Spans {
			got = append(got, span.Text)
		}
		test.Equal(t, c.name, got, c.want)
	}
}

func TestTheOptionsOfTopics(t *testing.T) {
	topic := core.Topic{Name: "t", Value: "a long value", Size: 8, Level: core.Warn, Updated: noon}
	test.Equal(t, "what it may grow to", segmentOf("topics", Input{}, topic).Whole, "a long value")
	s := segmentOf("topic:t", Input{Options: map[string]look.Options{"topic": {Max: 4, Priority: new(3.0)}}}, topic)
	test.Equal(t, "the text", s.Spans[0].Text, "a l…")
	test.Equal(t, "what it may grow to with max", s.Whole, "")
	test.Equal(t, "the rank", s.Priority, 4)
}

func TestTheFolderAndItsBranch(t *testing.T) {
	home := test.Must(filepath.EvalSymlinks(t.TempDir()))
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	test.Write(filepath.Join(home, "shop", ".git", "HEAD"), "ref: refs/heads/trunk\n")
	test.Write(filepath.Join(home, "shop", "api", "a.go"), "")
	for folder, want := range map[string]string{"": "~", "shop": "shop|trunk", "shop/api": "api|trunk"} {
		host := hostjson.Host(fmt.Sprintf(`{"cwd":%q}`, filepath.Join(home, folder)))
		test.Equal(t, "in ~/"+folder, draw("folder branch", host, 0).Plain(), want)
	}
	test.Equal(t, "changes outside a repository", draw("changes", hostjson.Host(fmt.Sprintf(`{"cwd":%q}`, home)), 0).Plain(), "")
}

func TestChangesCountOnlyWhatThereIs(t *testing.T) {
	for want, status := range map[string]repo.Status{"": {}, "±3 ↓1": {Changed: 3, Behind: 1}, "↑2": {Ahead: 2}, "±?": {Unknown: true}} {
		test.Equal(t, "the counts", changeCounts(status), want)
	}
}

func TestOneLimitCanBeShownAlone(t *testing.T) {
	for line, want := range map[string]string{"limit:5h": "5h 24% (3h)", "limit:7d": "7d 41% (3d4h)"} {
		test.Equal(t, line, draw(line, hostjson.Sample("/nowhere/shop", noon), 0).Plain(), want)
	}
}
