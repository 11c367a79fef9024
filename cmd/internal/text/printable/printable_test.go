package printable

import (
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

func TestNothingThatActsOnATerminalGetsThrough(t *testing.T) {
	const text = "a\x1b[2J\u202e\nb\u009b"
	for _, printed := range []string{
		Text(text), Short(text, 9), Lines("> ", text), test.Must(JSON(text)), Table([][]string{{text}}, render.Ruler{}),
	} {
		test.Equal(t, printed+" has a control character", strings.ContainsAny(printed, "\x1b\u202e\u009b"), false)
		test.Has(t, printed, "b")
	}
	test.Equal(t, "the table", Table([][]string{{"测试", "x"}, {"a", "y"}}, render.Ruler{}), "测试  x\na     y\n")
	test.Equal(t, "the short text", Short("abcd", 3), "ab…")
}
