// Package say prints messages, which may quote files and values, without
// letting what they quote act on the terminal.
package say

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/topicline/topicline/render"
)

// Lines cleans each line of text, and puts prefix before it.
func Lines(prefix, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line = render.Clean(line); line != "" {
			out.WriteString(prefix + line + "\n")
		}
	}
	return out.String()
}

// Short cleans text, and cuts it to one line of at most the given cells.
func Short(text string, cells int) string {
	return render.Ruler{Ellipsis: "…"}.Cut(render.Clean(text), cells)
}

// Note prints text on stderr.
func Note(text string) { fmt.Fprint(os.Stderr, Lines("topicline: ", text)) }

// Error prints err on stderr.
func Error(err error) { Note(err.Error()) }

// Warning prints on stderr something that did not stop the command, if err is not nil.
func Warning(err error) {
	if err != nil {
		fmt.Fprint(os.Stderr, Lines("topicline: warning: ", err.Error()))
	}
}

// JSON encodes v on one line, and makes it Inert.
func JSON(v any) (string, error) {
	var raw strings.Builder
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return Inert(strings.TrimSpace(raw.String())), err
}

// Inert escapes the control characters that JSON and TOML allow bare in a
// string, so that the text is whole for a program and does nothing to a screen.
func Inert(encoded string) string {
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

// Nearest suggests the known word that a typo meant, or else lists them all.
func Nearest(typo string, known []string) string {
	typo = strings.ToLower(fmt.Sprintf("%.40s", typo))
	best, least := "", min(len(typo)/3+1, 3)+1
	for _, word := range known {
		if distance := levenshtein.ComputeDistance(typo, word); distance < least {
			best, least = word, distance
		}
	}
	if best == "" {
		return "use one of " + strings.Join(known, ", ")
	}
	return fmt.Sprintf("did you mean %q?", best)
}
