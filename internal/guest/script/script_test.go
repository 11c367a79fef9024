package script

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/test"
)

func evaluate(expression string) string {
	request, _ := json.Marshal(map[string]any{
		"ellipsis": "~", "separator": "|", "script": map[string]string{"name": "t.star", "source": "def format(frame): return " + expression},
		"topics": []any{map[string]any{"text": "v"}},
		"line":   [][]any{{map[string]any{"name": "model", "text": "Opus", "spans": []any{map[string]any{"text": "Opus"}}}}},
	})
	var out strings.Builder
	if Run(request, &out, &out) != nil {
		return out.String()
	}
	return gjson.Get(out.String(), "rows.0.segments.0.spans.0|@values|0").String()
}

func TestWhatScriptsCanUse(t *testing.T) {
	for expression, want := range map[string]string{
		`str(width("测试⚠️"))`: "6", `cut("abcdef", 4)`: "abc~", `pad("测", 4) + pad("a", 3, "right")`: "测    a",
		`bar(41, 50, 6) + bar(55.5)`: "████░░█████░░░░░", `bar(9, 0, 2) + bar(-1, 1, 2) + bar(9, 1, 2)`: "░░░░██",
		`duration(59.9) + duration(3959) + duration(90000)`: "59s1h5m1d1h", `money(1) + money(0.426)`: "$1.00$0.43",
		`money("1")`:       `t.star:1:32: money: for parameter dollars: got "1", want a number` + "\n",
		`[{"fill": True}]`: "true", `frame.line[0]`: "Opus", `frame.line[0][0].name`: "model",
		`repr((frame.topics[0].url, frame.topics[0].overdue, frame.topics[0].until))`: `("", False, None)`,
	} {
		if got := evaluate(expression); got != want {
			t.Errorf("%s = %q, want %q", expression, got, want)
		}
	}
}

func answer(source string) (stdout, stderr string) {
	request := fmt.Sprintf(`{"separator":"|","script":{"name":"t.star","source":%q},"windows":[{"label":"api"}],
		"rows":[{"omitted":2,"omitted_level":"warn","segments":[{"name":"a","level":"ok","more":"m","spans":[{"text":"x"}]}]}]}`, source)
	var out, diagnostics strings.Builder
	_ = Run([]byte(request), &out, &diagnostics) // A failure shows in the diagnostics.
	return out.String(), strings.TrimSpace(diagnostics.String())
}

func TestEachShorthandIsSpelledOut(t *testing.T) {
	for _, c := range [][3]string{
		{`"a"`, "rows.0.[separator.0.text,segments.0.spans.0.text]", `["|","a"]`},
		{`[{"text": "a"}, ["b", "c"]]`, "rows.0.segments.#.spans.#.text", `[["a"],["b","c"]]`},
		{`[{"spans": "a", "short": "b", "fill": True}]`, "rows.0.segments.0.[spans.0.text,short.0.text]", `["a","b"]`},
		{`[{"spans": "a"}]`, "rows.0.segments.0.@keys", `["spans"]`},
		{`{"rows": [{"segments": "a", "end": ">"}, "b"]}`, "rows.#.[end.0.text,separator.0.text]", `[[">"],["|"]]`},
		{`{"rows": frame.rows}`, "rows.0.[omitted,omitted_level,segments.0.level,segments.0.more]", `[2,"warn","ok","m"]`},
		{`[replace(frame.rows[0].segments[0], more = "n")]`, "rows.0.segments.0.more", `"n"`},
		{`[frame.windows[0].label, str(frame.colors), pad("a", 4, "center")]`, "rows.0.segments.#.spans.0.text", `["api","{}"," a  "]`},
	} {
		stdout, stderr := answer("def format(frame): return " + c[0])
		test.Equal(t, c[0]+stderr, gjson.Get(stdout, c[1]).Raw, c[2])
	}
}

func TestEachMistakeNamesItsLine(t *testing.T) {
	for source, want := range map[string]string{
		"x = 1":                          "t.star:1: the script must define format(frame)",
		"def format(frame):\n return 1":  "t.star:1:1: format's result: got int",
		"def format(frame):\n return {}": `needs "rows"`,
		"\nfail('no')":                   "t.star:2:5: fail: no",
		"def format(:":                   "t.star:1:",
		"while True: pass":               "too many steps",
		"replace(1)":                     "want struct",

		"def format(frame):\n replace(frame.rows[0], a = 1)": "t.star:2:9: replace: there is no attribute a",
	} {
		_, stderr := answer(source)
		test.Has(t, stderr, want)
	}
}

func TestAScriptMeasuresAsTheTerminalDoes(t *testing.T) {
	for isWide, want := range map[bool]string{false: "1", true: "2"} {
		request := fmt.Sprintf(`{"ambiguous_wide":%t,"separator":"|",
			"script":{"name":"t.star","source":"def format(frame): return str(width('→'))"}}`, isWide)
		var out strings.Builder
		test.Check(Run([]byte(request), &out, &out))
		test.Equal(t, "the width of an arrow", gjson.Get(out.String(), "rows.0.segments.0.spans.0.text").Str, want)
	}
}
