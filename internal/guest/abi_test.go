package guest

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

func TestRequestOfABI1(t *testing.T) {
	now := time.Unix(1776420060+59, 0).In(time.FixedZone("", 7200))
	frame := render.NewFrame([]core.Topic{
		{Name: "new", Value: "测试\n\"全通过\"", Size: 4, Updated: now, Project: "/p"},
		{Name: "ci", Value: "✓ Release x64", Size: 16, Level: core.OK, Updated: now.Add(-99 * time.Second)},
	}, render.Options{Columns: 76, Separator: " | ", Pin: []string{"ci"}, StaleAfter: core.Duration(30 * time.Second)}, now)
	const want = `{"abi":1,"now":1776420060,"utc_offset":7200,"columns":76,"separator":" | ","max_rows":1,"options":{},"host":{},"topics":[` +
		`{"topic":"ci","value":"✓ Release x64","text":"✓ Release x64","width":13,"size":16,"level":"ok","scope":"global","age":40,"stale":true,` +
		`"pinned":true},` +
		`{"topic":"new","value":"测试 \"全通过\"","text":"测试","width":4,"size":4,"level":"info","scope":"project","age":0,"stale":false,` +
		`"pinned":false}]}`
	var released, got map[string]any
	request, err := Formatter{}.Request(frame)
	if err = errors.Join(err, json.Unmarshal(request, &got), json.Unmarshal([]byte(want), &released)); err != nil {
		t.Fatal(err)
	}
	for field, value := range released {
		if !reflect.DeepEqual(got[field], value) {
			t.Errorf("%s is %v, and was %v in the first release", field, got[field], value)
		}
	}
	if _, has := got["line"]; has || gjson.GetBytes(request, "rows.0.segments.#.index").Raw != "[0,1]" {
		t.Errorf("topics alone must have rows, and no line: %s", request)
	}
}

// Whatever conform passes must decode, and may link only to a topic's URL.
func FuzzResponse(f *testing.F) {
	f.Add(`{"new":1,"rows":[null,{"separator":[{"text":"|","fg":"previous"}],"end":null,"segments":[{"priority":-1.5,"spans":[` +
		`{"text":"\u6d4b\n","fg":"red","bg":"1","bold":true,"min_width":2.5,"max_width":1e99,"align":"right","url":"https://evil.example"}]}]}]}`)
	f.Add(`{"rows":[{"segments":["x",{"spans":[{"text":1}]}]}]}`)
	f.Add(`{"rows":[]} {`)
	f.Fuzz(func(t *testing.T, answer string) {
		kept, err := job{}.conform([]byte(answer), nil)
		if err != nil {
			return
		}
		layout := decode(kept, nil)
		if line := render.Fit(layout, render.Options{Columns: 20}).ANSI(); strings.Contains(line, "\x1b]") {
			t.Fatalf("%s draws %q", answer, line)
		}
	})
}

func TestResponsesAreReadAsDocumented(t *testing.T) {
	frame, ignored := render.Frame{Items: []render.Item{{URL: "https://a"}}}, map[string]bool{}
	kept, err := job{}.conform(
		[]byte(`{"rows":[{"segments":[{"spans":[{"text":"a","TEXT":1,"min_width":2.0,"url":"https://a"},{"url":"https://b"}]}]}]}`),
		ignored,
	)
	layout := decode(kept, given(frame))
	want := []render.Span{{Text: "a", MinWidth: 2, URL: "https://a"}, {}}
	if err != nil || !slices.Equal(layout.Rows[0].Segments[0].Spans, want) || !ignored[`unknown field "TEXT" in spans`] {
		t.Errorf("%+v, %v, %v", layout, ignored, err)
	}
}

func TestATickingSegmentKeepsItsAnswer(t *testing.T) {
	key := func(text, window string, steady string) string {
		line := [][]render.Segment{{{Name: "duration", Steady: steady, Spans: []render.Span{{Text: text}}}}}
		j, _ := Formatter{Window: window}.newJob(render.Frame{Line: line})
		return j.key
	}
	if key("1s", "a", "seconds") != key("2s", "a", "seconds") || key("1s", "a", "seconds") == key("1s", "b", "seconds") ||
		key("1m", "a", "") == key("2m", "a", "") {
		t.Error("the keys are wrong")
	}
}

func TestEachPartOfAFrameHasAnAnswerOfItsOwn(t *testing.T) {
	seen := map[string]string{}
	for name, change := range map[string]func(*render.Frame){
		"nothing":     func(*render.Frame) {},
		"a minute":    func(f *render.Frame) { f.Now = f.Now.Add(time.Minute) },
		"the width":   func(f *render.Frame) { f.Columns = 1 },
		"grow":        func(f *render.Frame) { f.Grow = true },
		"the style":   func(f *render.Frame) { f.Style.Blocks = "capsule" },
		"a colour":    func(f *render.Frame) { f.Colors = map[string]string{"ok": "red"} },
		"the host":    func(f *render.Frame) { f.Host = map[string]any{"a": 1} },
		"a label":     func(f *render.Frame) { f.Items[0].Label = "x" },
		"a note":      func(f *render.Frame) { f.Items[0].Note = "x" },
		"a promise":   func(f *render.Frame) { f.Items[0].Expect = core.Duration(time.Second) },
		"a window":    func(f *render.Frame) { f.Windows = []render.Window{{Since: test.Noon}} },
		"a seen one":  func(f *render.Frame) { f.Windows = []render.Window{{Since: test.Noon, Seen: true}} },
		"its words":   func(f *render.Frame) { f.Line = [][]render.Segment{{{Steady: "x", More: "a"}}} },
		"other words": func(f *render.Frame) { f.Line = [][]render.Segment{{{Steady: "x", More: "b"}}} },
	} {
		frame := frameOf("a")
		change(&frame)
		key := test.Must(Formatter{}.fingerprint(frame))
		if other, found := seen[key]; found {
			t.Errorf("%s and %s share an answer", name, other)
		}
		seen[key] = name
	}
}

func TestWhatLaterReleasesAddedToTheRequest(t *testing.T) {
	frame := frameOf("a")
	frame.Items[0].Until = test.Noon
	frame.Items[0].Expect = core.Duration(1500 * time.Millisecond)
	frame.Colors = map[string]string{"ok": "bold 28", "info": "default"}
	frame.Line = [][]render.Segment{{{Name: "model", Spans: []render.Span{{Text: "Op"}, {Text: "us"}}}, frame.TopicSegments()[0]}}
	frame.Windows = []render.Window{{Name: "n", Label: "l", State: "idle", Said: "s", Since: test.Noon.Add(-time.Minute), Own: true}}
	request := test.Must(Formatter{}.Request(frame))
	for path, want := range map[string]string{
		"topics.0.[until,expect]":     fmt.Sprintf("[%d,1.5]", test.Noon.Unix()),
		"colors":                      `{"info":{"bold":false},"ok":{"bold":true,"fg":"28"}}`,
		"blocks.ok":                   `{"bold":true,"fg":"231","bg":"28"}`,
		"line.0.#.[index,text,level]": `[[-1,"Opus","info"],[0,"a","info"]]`,

		"windows": `[{"name":"n",` +
			`"label":"l","title":"","state":"idle","reason":"","sign":"","level":"info","said":"s","age":60,"seen":false,"own":true}]`,
	} {
		test.Equal(t, path, gjson.GetBytes(request, path).Raw, want)
	}
	empty := test.Must(Formatter{TopicsOnly: true}.Request(render.Frame{Line: [][]render.Segment{nil}}))
	test.Equal(t, "the lists with nothing to show", gjson.GetBytes(empty, "[line,rows,topics,windows]").Raw, "[[],[],[]]")
}

func TestAFormatterCannotInventTextToGrowInto(t *testing.T) {
	layout := decode([]byte(`{"rows":[{"segments":[{"whole":"a","more":"b"},{"whole":"b","more":"a"}]}]}`), []string{"a"})
	test.Equal(t, "the segments", layout.Rows[0].Segments, []render.Segment{{Whole: "a"}, {More: "a"}})
}
