package render_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

func drawFrame(t *testing.T, frame render.Frame) render.Line {
	return render.Fit(test.Must(render.Default{}.Format(t.Context(), frame)), frame.Options)
}

func levelled(options render.Options, levels ...core.Level) render.Frame {
	var topics []core.Topic
	for i, level := range levels {
		topics = append(topics, core.Topic{Name: fmt.Sprint(i), Value: fmt.Sprint("topic", i), Size: 9, Level: level, Updated: test.Noon})
	}
	return render.NewFrame(topics, options, test.Noon)
}

func TestTheCountHasTheColourOfTheWorstThatItHides(t *testing.T) {
	options := render.Options{Columns: 9, Pin: []string{"0"}, ColorCount: true, Colors: map[string]string{"warn": "33"}}
	for want, hidden := range map[string][]core.Level{
		"topic0 \x1b[31m+3\x1b[0m":      {core.Warn, core.Error, core.OK},
		"topic0 \x1b[38;5;33m+2\x1b[0m": {core.Warn, core.OK},
		"topic0 \x1b[32m+2\x1b[0m":      {core.Info, core.OK},
		"topic0 +1":                     {core.Info},
	} {
		test.Equal(t, "the line", drawFrame(t, levelled(options, append([]core.Level{core.Info}, hidden...)...)).ANSI(), want)
	}
	options.MaxRows = 2
	options.Pin = []string{"0", "1"}
	wrapped := levelled(options, core.Info, core.Info, core.Error, core.OK)
	test.Equal(t, "a wrapped line", drawFrame(t, wrapped).ANSI(), "topic0\ntopic1 \x1b[31m+2\x1b[0m")
	wrapped.ColorCount = false
	test.Equal(t, "without the option", drawFrame(t, wrapped).ANSI(), "topic0\ntopic1 +2")
}

func TestMoreTakesOnlySpareCellsAndOnlyEnoughToSaySomething(t *testing.T) {
	asks := render.Segment{Spans: []render.Span{{Text: "<? api>"}}, Cut: "? api", More: ": Postgres\x1b[2J or SQLite?"}
	for columns, want := range map[int]string{
		0: "<? api>|x", 30: "<? api: Postgres or SQLite?>|x", 17: "<? api: Postg…>|x", 16: "<? api>|x",
	} {
		frame := levelled(render.Options{Columns: columns, Separator: "|", Ruler: render.Ruler{Ellipsis: "…"}})
		frame.Line = [][]render.Segment{{asks, {Spans: []render.Span{{Text: "x"}}}}}
		test.Equal(t, fmt.Sprint(columns, " columns"), drawFrame(t, frame).Plain(), want)
	}
}

func TestOnlyARowOfTopicsWrapsAndAllRowsFit(t *testing.T) {
	frame := levelled(render.Options{Columns: 9, MaxRows: 8}, make([]core.Level, 9)...)
	model := render.Segment{Spans: []render.Span{{Text: "Opus"}}}
	frame.Line = [][]render.Segment{{model, model, model}, frame.TopicSegments()}
	test.Equal(t, "the line", drawFrame(t, frame).Plain(), "Opus +2\ntopic0\ntopic1\ntopic2\ntopic3\ntopic4\ntopic5\ntopic6 +2")
}

func TestEachStyle(t *testing.T) {
	for want, style := range map[string]render.Style{
		"topic0|topic1|topic2":                         {Blocks: "plain"},
		"topic0|topic1|✗ topic2":                       {Blocks: "capsule", NoEdges: true},
		" topic0 │ topic1 ▌ ✗ topic2 ▌":                {Blocks: "powerline"},
		" topic0 \ue0b1 topic1 \ue0b0 ✗ topic2 \ue0b0": {Blocks: "powerline", PatchedFont: true},
		"▐topic0▌▐topic1▌▐✗ topic2▌":                   {Blocks: "capsule"},

		"\ue0b6topic0\ue0b4 \ue0b6topic1\ue0b4 \ue0b6✗ topic2\ue0b4": {Blocks: "capsule", PatchedFont: true},
	} {
		frame := levelled(render.Options{Separator: "|", Style: style}, core.Info, core.Info, core.Error)
		test.Equal(t, fmt.Sprintf("%+v", style), drawFrame(t, frame).Plain(), want)
	}
}

func TestTheColourOfABlock(t *testing.T) {
	options := render.Options{Style: render.Style{Blocks: "powerline"}, StaleAfter: core.Duration(time.Hour)}
	stale := core.Topic{Name: "t", Value: "x", Size: 1, Level: core.Error, Updated: test.Noon.Add(-2 * time.Hour)}
	part := func(name string, span render.Span) []render.Segment {
		span.Text = "x"
		return []render.Segment{{Name: name, Level: core.Warn, Spans: []render.Span{span}}}
	}
	for name, c := range map[string]struct {
		row    []render.Segment
		colors map[string]string
		want   string
	}{
		"a gauge":            {row: part("context", render.Span{FG: "28"}), want: "220"},
		"a themed level":     {part("context", render.Span{}), map[string]string{"warn": "11"}, "11"},
		"a dialog":           {row: part("agents", render.Span{FG: "yellow"}), want: "220"},
		"a question":         {row: part("agents", render.Span{FG: "32"}), want: "32"},
		"a window once seen": {row: part("agents", render.Span{FG: "32", Dim: true}), want: "238"},
		"a stale topic":      {want: "238"},
		"a stale block":      {colors: map[string]string{"stale": "on 17"}, want: "17"},
	} {
		options.Colors = c.colors
		frame := render.NewFrame([]core.Topic{stale}, options, test.Noon)
		if c.row != nil {
			frame.Line = [][]render.Segment{c.row}
		}
		test.Equal(t, name, test.Must(render.Default{}.Format(t.Context(), frame)).Rows[0].Segments[0].Spans[0].BG, c.want)
	}
}
