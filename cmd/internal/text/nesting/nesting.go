// Package nesting looks at the structure of TOML or JSON before a parser does, so that a file that would exhaust one is refused.
package nesting

import (
	"fmt"
	"slices"
	"strings"
)

// maxDepth is far beyond any real file, and far below what overflows a parser's stack.
const maxDepth = 200

// A Syntax lists what opens a string or a comment, the longest first, with what closes it.
type Syntax [][2]string

// The syntaxes. JSON has comments here.
var (
	TOML = Syntax{{`"""`, `"""`}, {`'''`, `'''`}, {`"`, `"`}, {`'`, `'`}, {"#", "\n"}}
	JSON = Syntax{{`"`, `"`}, {"//", "\n"}, {"/*", "*/"}}
)

// Bare returns text without its strings and comments.
func (s Syntax) Bare(text string) string {
	bare, _ := s.split(text)
	return bare
}

// Comments returns the comments that run to the end of a line.
func (s Syntax) Comments(text string) []string {
	_, comments := s.split(text)
	return comments
}

func (s Syntax) split(text string) (bare string, comments []string) {
	var out strings.Builder
	for text != "" {
		i := s.opener(text)
		if i < 0 {
			out.WriteByte(text[0])
			text = text[1:]
			continue
		}
		rest := skip(text[len(s[i][0]):], s[i][1])
		if s[i][1] == "\n" {
			comments = append(comments, strings.TrimSuffix(text[:len(text)-len(rest)], "\r"))
		}
		text = rest
	}
	return out.String(), comments
}

// Statements splits text after each line break that lies in no string and no brackets.
func (s Syntax) Statements(text string) (all []string) {
	depth := 0
	for rest := text; rest != ""; {
		if i := s.opener(rest); i >= 0 {
			rest = skip(rest[len(s[i][0]):], s[i][1])
			continue
		}
		b := rest[0]
		rest = rest[1:]
		switch {
		case b == '[' || b == '{':
			depth++
		case b == ']' || b == '}':
			depth--
		case b == '\n' && depth <= 0:
			all = append(all, text[:len(text)-len(rest)])
			text = rest
		}
	}
	if text != "" {
		all = append(all, text)
	}
	return all
}

// opener finds the kind of string or comment that text starts with, or -1.
func (s Syntax) opener(text string) int {
	return slices.IndexFunc(s, func(pair [2]string) bool { return strings.HasPrefix(text, pair[0]) })
}

// skip returns what follows a string or a comment. A string with single quotes around it ends with its line at the latest.
func skip(text, closer string) string {
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\' && closer[0] == '"':
			i++
		case text[i] == '\n' && len(closer) == 1:
			return text[i:]
		case strings.HasPrefix(text[i:], closer) && len(closer) == 3:
			return strings.TrimLeft(text[i:], closer[:1]) // Its own last characters may be quotes too.
		case strings.HasPrefix(text[i:], closer):
			return text[i+len(closer):]
		}
	}
	return ""
}

// Check refuses text that is nested deeper than maxDepth, by brackets or by dotted keys.
func (s Syntax) Check(text string) error {
	depth, dots := 0, 0
	for _, b := range []byte(s.Bare(text)) {
		switch b {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		case '.':
			dots++
		case '\n', ',':
			dots = 0
		}
		if depth+dots > maxDepth {
			return fmt.Errorf("1:1: it is nested deeper than the limit of %d levels", maxDepth)
		}
	}
	return nil
}
