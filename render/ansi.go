package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/topicline/topicline/internal/link"
	"github.com/topicline/topicline/internal/paint"
)

// Plain returns the line's rows as bare text, with a newline between them.
func (l Line) Plain() string {
	return l.encode(func(span Span) string { return span.Text })
}

// ANSI returns the line's rows for a terminal, with a newline between them.
// Each styled span ends with a reset, and a plain one has no escape codes.
// A link is OSC 8.
func (l Line) ANSI() string { return l.ansi(ansiColor) }

// ANSI256 is ANSI for a terminal that has only 256 colours. Any other colour becomes the nearest of those.
func (l Line) ANSI256() string {
	return l.ansi(func(c paint.Color, background bool) string { return ansiColor(c.Nearest(), background) })
}

func (l Line) ansi(code colorWord) string {
	return l.encode(func(span Span) string {
		if span.URL == "" {
			return ansiSpan(span, code)
		}
		return "\x1b]8;;" + link.ASCII(span.URL) + "\x1b\\" + ansiSpan(span, code) + "\x1b]8;;\x1b\\"
	})
}

// Unstyled returns the line without its colours, attributes and links.
func (l Line) Unstyled() Line {
	rows := make([][]Span, len(l.rows))
	for i, row := range l.rows {
		for _, span := range row {
			rows[i] = append(rows[i], Span{Text: span.Text})
		}
	}
	l.rows = rows
	return l
}

func (l Line) encode(encodeSpan func(Span) string) string {
	var out strings.Builder
	for i, row := range l.rows {
		if i > 0 {
			out.WriteByte('\n')
		}
		for _, span := range row {
			// An isolate keeps a terminal that reorders text from swapping neighbours.
			if strings.ContainsFunc(span.Text, isRightToLeft) {
				span.Text = "\u2068" + span.Text + "\u2069"
			}
			out.WriteString(encodeSpan(span))
		}
	}
	return out.String()
}

// isRightToLeft goes by the blocks that Unicode reserves for such scripts.
func isRightToLeft(r rune) bool {
	return r >= 0x590 && (r <= 0x8ff || r >= 0xfb1d && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefe ||
		r >= 0x10800 && r <= 0x10fff || r >= 0x1e800 && r <= 0x1efff)
}

func ansiSpan(span Span, code colorWord) string {
	codes := span.styles([...]string{"1", "2", "3", "4"}, code)
	if len(codes) == 0 {
		return span.Text
	}
	return "\x1b[" + strings.Join(codes, ";") + "m" + span.Text + "\x1b[0m"
}

// A colorWord writes a colour for one encoder.
type colorWord func(c paint.Color, background bool) string

// styles lists a span's style in an encoder's words. Those for bold, dim,
// italic and underline come in that order.
func (s Span) styles(attributes [4]string, color colorWord) []string {
	var words []string
	for i, on := range [...]bool{s.Bold, s.Dim, s.Italic, s.Underline} {
		if on {
			words = append(words, attributes[i])
		}
	}
	if c := paint.ParseColor(s.FG); c.Kind != paint.None {
		words = append(words, color(c, false))
	}
	if c := paint.ParseColor(s.BG); c.Kind != paint.None {
		words = append(words, color(c, true))
	}
	return words
}

func ansiColor(c paint.Color, background bool) string {
	base := 30
	if background {
		base = 40
	}
	switch {
	case c.Kind == paint.RGB:
		return fmt.Sprintf("%d;2;%d;%d;%d", base+8, c.Value>>16, c.Value>>8&0xff, c.Value&0xff)
	case c.Kind == paint.Indexed:
		return strconv.Itoa(base+8) + ";5;" + strconv.Itoa(c.Value)
	case c.Value >= len(paint.Names):
		return strconv.Itoa(base + 60 + c.Value - len(paint.Names))
	default:
		return strconv.Itoa(base + c.Value)
	}
}
