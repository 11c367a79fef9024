// Package printable prepares outside text for printing, so that it cannot act on a terminal.
package printable

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/topicline/topicline/render"
)

// Lines cleans each line of text, and puts prefix before it.
func Lines(prefix, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		line = render.Clean(line)
		if line != "" {
			out.WriteString(prefix + line + "\n")
		}
	}
	return out.String()
}

// Text is like Lines, but keeps blank lines, spaces and tabs as they are.
func Text(text string) string {
	var out strings.Builder
	for text = strings.ReplaceAll(text, "\r\n", "\n"); text != ""; {
		end := strings.IndexAny(text, "\n\t")
		if end < 0 {
			end = len(text)
		}
		part := text[:end]
		if strings.ContainsFunc(part, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }) ||
			!utf8.ValidString(part) {
			part = render.Clean(part)
		}
		rest := min(end+1, len(text))
		out.WriteString(part + text[end:rest])
		text = text[rest:]
	}
	return out.String()
}

// Short cleans text, and cuts it to one line of at most the given cells.
func Short(text string, cells int) string {
	return render.Ruler{Ellipsis: "…"}.Cut(render.Clean(text), cells)
}

// JSON encodes v on one line, and passes it through Escape.
func JSON(v any) (string, error) {
	var raw strings.Builder
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return Escape(strings.TrimSpace(raw.String())), err
}

// Escape escapes the control characters that JSON and TOML allow bare in a
// string, so that the text is whole for a program and does nothing to a screen.
func Escape(encoded string) string {
	var out strings.Builder
	for _, r := range encoded {
		if r != '\n' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// EnterScreen switches a terminal to its second screen, without a cursor or wrapping, and LeaveScreen back.
const (
	EnterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l"
	LeaveScreen = "\x1b[?7h\x1b[?25h\x1b[?1049l"
)
