package segment

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/line/hostjson"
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
		{"lines", `{"metrics":{"files":{"total_lines_added":1,"total_lines_removed":2}}}`, "+1 -2"},
	} {
		test.Prints(t, c[2], draw(c[0], hostjson.Host(c[1]), 0).Plain())
	}
}

func TestAGaugeTurnsExactlyAtItsThresholds(t *testing.T) {
	in := new(Input)
	test.Prints(t, " warn warn error", in.gaugeLevel(69.9), in.gaugeLevel(70), in.gaugeLevel(89.9), in.gaugeLevel(90))
	in.options = look.Options{Warn: new(60), Error: new(85)}
	test.Prints(t, " warn error", in.gaugeLevel(59), in.gaugeLevel(60), in.gaugeLevel(85))
}

func TestALimitThatIsNearlyUsedOutlastsInfoTopics(t *testing.T) {
	topics := slices.Repeat([]core.Topic{{Name: "t", Value: "sixteen cells...", Size: 16, Updated: noon}}, 4)
	test.Has(t, draw("limits cost topics", `{"rate_limits":{"seven_day":{"used_percentage":93}}}`, 60, topics...).Plain(), "7d 93%")
}
