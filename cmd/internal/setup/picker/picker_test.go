package picker

import (
	"fmt"
	"strings"
	"testing"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/setup/configfile"
	"github.com/topicline/topicline/internal/test"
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
