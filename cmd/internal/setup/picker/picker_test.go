package picker

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/setup/configfile"
	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

func TestWhatKeysChange(t *testing.T) {
	for keys, want := range map[string]string{
		"": "[]", "lh": "[]", "l": "[{theme nord}]", "\x1b[B\x1b[D": "[{style capsule}]",
		"jjh": "[]", "jjhn": "[]", "jjhnh": "[{icons unicode}]", "jjhy": "[{icons nerd}]",
		"jjjl": "[{line [[topics model]]}]", "jjjll": "[{line [[topics] [model]]}]", "jjjllh": "[{line [[topics model]]}]",
		"jjj ": "[{line [[topics]]}]", "k ": "[{line [[model topics window]]}]",
	} {
		start := config.Config{Style: look.Plain, Icons: look.NoIcons, Line: [][]string{{"model", "topics"}}}
		p := newPicker(Of(start))
		for _, k := range splitKeys(keys) {
			p.press(k)
		}
		test.Equal(t, "the changes after "+keys, fmt.Sprint(p.Changes(Of(start))), want)
	}
}

func TestTheCursorAndTheKeysShowOnASmallScreen(t *testing.T) {
	threeRows := func(_ Choices, columns int) string { return fmt.Sprint("line of ", columns, "\nsecond\nthird") }
	for height, want := range map[int]string{4: "", 8: "third", 13: "line of 40"} {
		p := newPicker(Of(config.Defaults()))
		for range 40 {
			rows := p.screen(threeRows, 100, height)
			test.Equal(t, "the rows", len(rows), height)
			test.Has(t, strings.Join(rows, "\n"), want, "> ", "Enter save")
			p.press(down)
		}
		p.asking = true
		test.Equal(t, "the question fits", len(p.screen(threeRows, 100, height)) <= height, true)
	}
}

func TestTheListSaysWhatEachSegmentIs(t *testing.T) {
	test.Has(t, newPicker(Of(config.Defaults())).items(), "[x] topics       row 1  the published topics", "the windows that need you")
}

func TestOnlyAnEditOfTheSameKeyOverlaps(t *testing.T) {
	before := Of(config.Defaults())
	edited := before
	edited.Theme = "nord"
	test.Equal(t, "the theme", edited.Overlaps([]configfile.Key{{Name: "theme"}}, before), true)
	test.Equal(t, "the line", edited.Overlaps([]configfile.Key{{Name: "line"}}, before), false)
}

func TestChoicesGoIntoAConfig(t *testing.T) {
	got := Choices{Theme: "nord", Line: [][]string{{}}}.On(config.Defaults())
	test.Equal(t, "the theme", got.Theme, "nord")
	test.Equal(t, "a line with nothing left", got.Line, look.DefaultLine())
}

func TestAFullRowTakesNoMoreSegments(t *testing.T) {
	full := slices.Repeat([]string{"model"}, look.MaxPerRow)
	for name, c := range map[string]struct {
		keys string
		want [][]string
	}{
		"from the next row": {"jjj" + strings.Repeat("j", look.MaxPerRow) + "h", [][]string{full, {"topics"}}},
		"from the list":     {"k ", [][]string{full, {"topics"}}},
	} {
		p := newPicker(Of(config.Config{Line: c.want}))
		for _, k := range splitKeys(c.keys) {
			p.press(k)
		}
		test.Equal(t, name, p.Line, c.want)
	}
}

func TestWhatTheScreenShowsAfterKeys(t *testing.T) {
	for keys, want := range map[string]string{
		"": "> theme", "j": "←→ change", "jjj": "←→ move", "jjj ": "> [ ] model", "jjjl": "> [x] model", "k ": "> [x] window",
		"jjhx": "y yes", "jjhy": "> icons  ‹ nerd ›",
	} {
		p := newPicker(Of(config.Config{Style: look.Plain, Icons: look.NoIcons, Line: [][]string{{"model", "topics"}}}))
		for _, k := range splitKeys(keys) {
			p.press(k)
		}
		test.Has(t, strings.Join(p.screen(func(Choices, int) string { return "" }, 100, 50), "\n"), want)
	}
}

func TestTheListFitsANarrowTerminal(t *testing.T) {
	widest := 0
	for _, row := range newPicker(Of(config.Defaults())).list(30, 50)[1:] {
		widest = max(widest, render.Ruler{}.Width(row))
	}
	test.Equal(t, "the widest row", widest, 30)
}

func TestKeysAreReadUntilTheInputEnds(t *testing.T) {
	keys := make(chan key, 10)
	readKeys(strings.NewReader("\x1b[1;5C\x1b[@Y\x1bOA"), keys)
	close(keys)
	var got []key
	for k := range keys {
		got = append(got, k)
	}
	test.Equal(t, "the keys", got, []key{"\x1b[1;5c", "\x1b[@", "y", up, escape})
}
