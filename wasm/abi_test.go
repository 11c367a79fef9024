package wasm

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

func TestRequestOfABI1(t *testing.T) {
	now := time.Unix(1776420060+59, 0).In(time.FixedZone("", 7200))
	frame := render.NewFrame([]core.Topic{
		{Name: "new", Value: "测试\n\"全通过\"", Size: 4, Updated: now, Project: "/p"},
		{Name: "ci", Value: "✓ Release x64", Size: 16, Level: core.OK, Updated: now.Add(-99 * time.Second)},
	}, render.Options{Columns: 76, Separator: " | ", Pin: []string{"ci"}, StaleAfter: core.Duration(30 * time.Second)}, now)
	const want = `{"abi":1,"now":1776420060,"utc_offset":7200,"columns":76,"separator":" | ","max_rows":1,"options":{},"host":{},"topics":[` +
		`{"topic":"ci","value":"✓ Release x64","text":"✓ Release x64","width":13,"size":16,"level":"ok","scope":"global","age":40,"stale":true,"pinned":true},` +
		`{"topic":"new","value":"测试 \"全通过\"","text":"测试","width":4,"size":4,"level":"info","scope":"project","age":0,"stale":false,"pinned":false}]}`
	if got, err := (Formatter{}).Request(frame); string(got) != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
}

func TestMergeSegments(t *testing.T) {
	for name, c := range map[string]struct{ section, want string }{
		"with a gap":   {"\x02\x00\x41\x04\x0b\x02ab\x00\x41\x08\x0b\x01c", "\x01\x00\x41\x04\x0b\x05ab\x00\x00c"},
		"none":         {section: "\x00"},
		"overlapping":  {"\x02\x00\x41\x05\x0b\x02ab\x00\x41\x04\x0b\x02cd", "\x01\x00\x41\x04\x0b\x03cdb"},
		"far apart":    {section: "\x02\x00\x41\x04\x0b\x02ab\x00\x41\xff\xff\x01\x0b\x01c"},
		"negative":     {section: "\x02\x00\x41\x3e\x0b\x01a\x00\x41\x40\x0b\x01c"},
		"passive":      {section: "\x02\x00\x41\x04\x0b\x02ab\x01\x01c"},
		"from a sum":   {section: "\x01\x00\x41\x04\x41\x04\x6a\x0b\x01c"},
		"from a value": {section: "\x01\x00\x23\x00\x0b\x01c"},
	} {
		if c.want == "" {
			c.want = c.section
		}
		if got := mergeSegments([]byte(c.section)); string(got) != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

// The decoder must read any response that it accepts as Layout's JSON tags describe.
func FuzzResponse(f *testing.F) {
	f.Add(`{"new":1,"rows":[null,{"separator":[{"text":"|","fg":"previous"}],"end":null,"segments":[{"priority":-1.5,"spans":[` +
		`{"text":"\u6d4b\n","fg":"red","bg":"1","bold":true,"dim":true,"italic":true,"underline":true,"min_width":2,"max_width":3,"align":"right"}]}]}]}`)
	f.Add(`{"rows":[{"segments":["x",{"spans":[{"text":1}]}]}]}`)
	f.Add(`{"rows":[]} {`)
	f.Fuzz(func(t *testing.T, answer string) {
		got, err := Formatter{}.decode([]byte(answer), nil)
		if err != nil {
			return
		}
		// Where JSON leaves room, the two may differ: in a name's letter case, a
		// lone surrogate, and a repeated name, which the round trip settles.
		var generic any
		var want render.Layout
		if !json.Valid([]byte(answer)) {
			t.Fatalf("accepted %q", answer)
		}
		if answer != strings.ToLower(answer) || strings.Contains(answer, `\ud`) || json.Unmarshal([]byte(answer), &generic) != nil {
			return
		}
		if settled, _ := json.Marshal(generic); json.Unmarshal(settled, &want) != nil {
			return // such as a width of 1.5
		}
		options := render.Options{Columns: 20}
		if got, want := render.Fit(got, options).ANSI(), render.Fit(want, options).ANSI(); got != want {
			t.Fatalf("%s draws %q, want %q", answer, got, want)
		}
	})
}
