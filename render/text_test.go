package render_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/topicline/topicline/render"
)

var cleaned = map[string]string{
	"one\ntwo\x1b[2J\x1b]0;x\a!":           "one two!",
	" a\r\n\tb\u2028c\n":                   "a b c",
	"10%\r55%\r100%\r":                     "100%",
	"a\r\nb 1\r\x1b[Kb 2\r\nc":             "a b 2 c",
	"9%\b\b10%":                            "10%",
	"a\u0600":                              "a",
	"a\u0d4e ":                             "a",
	"\u06001":                              "\u06001",
	"a  b":                                 "a  b",
	"\x1b]8;;http://x\x1b\\link\x1b(B\x1b": "link",
	"a\u009b31mb\u009d0;x\u009cc":          "abc",
	"\x1b]never ended":                     "never ended",
	"\x1bPq\x1b\\a\x1bcb\x00\x7f":          "ab",
	"a\u202egpj\u2066.\u200f\u200b\uFEFF":  "agpj.",
	"bad \xff byte":                        "bad \uFFFD byte",
	" \u0301 \uFE0Fa\u0301":                "a\u0301",
	"👨\u200d👩\u200d👧 ❤️ 🇳🇱":                "👨\u200d👩\u200d👧 ❤️ 🇳🇱",
	"a" + strings.Repeat("\u0301", 10_000): "\uFFFD",
}

func TestClean(t *testing.T) {
	for text, want := range cleaned {
		if got := render.Clean(text); got != want {
			t.Errorf("Clean(%.60q) = %.60q, want %q", text, got, want)
		}
	}
}

func TestWidths(t *testing.T) {
	for want, texts := range [][]string{
		1: {"a\u0301", "█", "⚠", "कु", "a\uFE0F", "\u06001", "ก่"},
		2: {
			"का", "\U0001F3F3\u200d\U0001F308", "⚠️", "ℹ️", "#️⃣", "✌🏽", "🇳🇱", "🇳", "ｶﾞ", "한", "\u1112\u1161\u11ab",
			"🏴\U000E0067\U000E0062\U000E007F",
		},
	} {
		for _, text := range texts {
			if got := (render.Ruler{}).Width(text); got != want {
				t.Errorf("%+q is %d cells, want %d", text, got, want)
			}
		}
	}
}

func TestCut(t *testing.T) {
	for _, c := range []struct {
		ellipsis, text string
		cells          int
		want           string
	}{
		{"…", "abcd", 4, "abcd"},
		{"…", "abcd", 3, "ab…"},
		{"…", "abcd", 1, "…"},
		{"…", "abcd", 0, ""},
		{"", "abcd", 3, "abc"},
		{"...", "abcd", 2, "ab"},
		{"…", "⚠️1️⃣🇳🇱x", 6, "⚠️1️⃣…"},
		{"\x1b[2J~", "abcd", 3, "ab~"},
	} {
		if got := (render.Ruler{Ellipsis: c.ellipsis}).Cut(c.text, c.cells); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func unsafeRune(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// startsWithWholeClusters reports whether part is text up to one of its cluster boundaries.
func startsWithWholeClusters(text, part string) bool {
	end := 0
	for g := graphemes.FromString(text); end < len(part) && g.Next(); {
		end = g.End()
	}
	return text[:end] == part
}

func FuzzCleanAndCut(f *testing.F) {
	for text := range cleaned {
		f.Add(text, uint8(5), false)
	}
	f.Fuzz(func(t *testing.T, text string, cells uint8, wide bool) {
		clean := render.Clean(text)
		if !utf8.ValidString(clean) || strings.ContainsFunc(clean, unsafeRune) || render.Clean(clean) != clean {
			t.Fatalf("Clean(%+q) = %+q", text, clean)
		}
		ruler := render.Ruler{Ellipsis: "~", AmbiguousWide: wide}
		cut := ruler.Cut(clean, int(cells))
		if ruler.Width(cut) > int(cells) || cut != clean && !startsWithWholeClusters(clean, strings.TrimSuffix(cut, "~")) {
			t.Fatalf("Cut(%+q, %d) = %+q", clean, cells, cut)
		}
	})
}
