package checks

import (
	"errors"
	"io"
	"os"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// A longer command writes a file, and runs no check.
	maxCommandBytes = 64 << 10
	// maxParserFrames leaves room for dozens of levels of brackets.
	maxParserFrames = 600
)

var errTooDeep = errors.New("the command is nested too deeply")

// A shallowReader stops a parser that has recursed too far. The parser has no limit of its own, and
// brackets are only one of many ways to nest.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(buffer []byte) (int, error) {
	if runtime.Callers(maxParserFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(buffer[:min(len(buffer), 256)])
}

func parse(text string) (*syntax.File, error) {
	return syntax.NewParser().Parse(shallowReader{strings.NewReader(text)}, "")
}

const (
	// unknown stands before the source of what only the shell can expand. No pattern or path has it.
	unknown = "\x00"
	// repositoryRoot is the one substitution whose value is known without running it.
	repositoryRoot = unknown + "$(git rev-parse --show-toplevel)"
)

func isKnown(text string) bool { return !strings.Contains(text, unknown) }

// word returns what the shell makes of a word in a source, as far as that can be told.
func word(source string, w *syntax.Word) string {
	text := expand(source, w.Parts, false)
	first, isBare := w.Parts[0].(*syntax.Lit)
	switch {
	case !isBare || !strings.HasPrefix(first.Value, "~"):
		return text
	case text == "~" || strings.HasPrefix(text, "~/"):
		return home(source) + text[1:]
	default:
		return unknown + text
	}
}

func home(source string) string {
	folder, err := os.UserHomeDir()
	if err != nil || strings.Contains(source, "HOME=") {
		return unknown
	}
	return folder
}

func expand(source string, parts []syntax.WordPart, isQuoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(p.Value, isQuoted))
		case *syntax.SglQuoted:
			text.WriteString(p.Value)
		case *syntax.DblQuoted:
			text.WriteString(expand(source, p.Parts, true))
		default:
			text.WriteString(substitute(source, part))
		}
	}
	return text.String()
}

func substitute(source string, part syntax.Node) string {
	end := min(int(part.End().Offset()), len(source))
	switch written := source[min(int(part.Pos().Offset()), end):end]; written {
	case "$HOME", "${HOME}":
		return home(source)
	case "$PWD", "${PWD}", "$(pwd)":
		return "."
	default:
		return unknown + written
	}
}

func unescape(text string, isQuoted bool) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		canEscape := text[i] == '\\' && i+1 < len(text)
		if canEscape && (!isQuoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}
