package script

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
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
