package picker

import (
	"fmt"
	"testing"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/config/look"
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
		test.Prints(t, keys+" "+want, keys, p.Changes(Of(start)))
	}
}

func TestTheCursorStaysOnASmallScreen(t *testing.T) {
	p := newPicker(Of(config.Defaults()))
	for range 40 {
		rows := p.screen(func(_ Choices, columns int) string { return fmt.Sprint("line of ", columns) }, 100, 12)
		test.Has(t, fmt.Sprintln(len(rows), rows), "12 ", "line of 100", "line of 40", "> ")
		p.press(down)
	}
}
