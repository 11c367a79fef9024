// Package tomledit changes single tables in someone else's TOML file, and
// leaves every other byte as it is.
package tomledit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/topicline/topicline/cmd/internal/text/nesting"
	"github.com/topicline/topicline/internal/files"
)

// A statement is a table's header or a key with its value, in whole lines.
type statement struct {
	start, end int
	// key is the whole path from the file's root, and table that of the header above it.
	key, table []string
	isHeader   bool
}

// Decode reads a file's values. An error starts with the line and column.
func Decode(text string, into any) error {
	if err := nesting.TOML.Check(text); err != nil {
		return err
	}
	_, err := toml.Decode(text, into)
	if parseErr, ok := errors.AsType[toml.ParseError](err); ok {
		// The library's message quotes the line, which may hold a secret.
		return fmt.Errorf("%d:%d: this is not valid TOML", parseErr.Position.Line, parseErr.Position.Col)
	}
	return err
}

// statements splits valid TOML. The library tells no positions, so it gets one statement at a time.
func statements(text string) (all []statement) {
	var table []string
	start := len(text) - len(strings.TrimPrefix(text, files.BOM))
	end := start
	for _, lines := range nesting.TOML.Statements(text[start:]) {
		end += len(lines)
		meta, _ := toml.Decode(lines, new(map[string]any)) // What is not valid has no keys, and stays as it is.
		if keys := meta.Keys(); len(keys) > 0 {
			s := statement{start: start, end: end, isHeader: strings.HasPrefix(strings.TrimSpace(text[start:end]), "[")}
			key := slices.MinFunc(keys, func(a, b toml.Key) int { return len(a) - len(b) })
			s.key = slices.Concat(table, key)
			if s.isHeader {
				s.key, table = key, key
			}
			s.table = table
			all = append(all, s)
		}
		start = end
	}
	return all
}

// Remove takes out a table and those within it, each with the blank line before it. It exactly undoes Append.
func Remove(text string, table ...string) string {
	newline := newlineOf(text)
	if text != "" && !strings.HasSuffix(text, "\n") {
		return strings.TrimSuffix(Remove(text+newline, table...), newline)
	}
	var spans [][2]int
	inside := false
	for _, s := range statements(text) {
		if s.isHeader {
			inside = len(s.key) >= len(table) && slices.Equal(s.key[:len(table)], table)
			if inside {
				spans = append(spans, [2]int{s.start, s.end})
			}
		} else if inside {
			spans[len(spans)-1][1] = s.end
		}
	}
	for _, span := range slices.Backward(spans) {
		before := text[:span[0]]
		if strings.HasSuffix(strings.TrimSuffix(before, newline), "\n") {
			before = strings.TrimSuffix(before, newline)
		}
		text = before + text[span[1]:]
	}
	return text
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// Append adds lines that start with a header, after a blank line.
func Append(text, lines string) string {
	newline := newlineOf(text)
	lines = strings.ReplaceAll(lines, "\n", newline)
	switch {
	case strings.TrimPrefix(text, files.BOM) == "":
		return text + lines
	case strings.HasSuffix(text, "\n"):
		return text + newline + lines
	default:
		return text + newline + newline + strings.TrimSuffix(lines, newline)
	}
}

// Get returns the lines that set a key, or "".
func Get(text string, key ...string) string {
	for _, s := range statements(text) {
		if !s.isHeader && slices.Equal(s.key, key) {
			return text[s.start:s.end]
		}
	}
	return ""
}

// Set gives a key a value, or removes it if that is nil, and keeps the comments on its lines. A new key goes last in its table.
//
// It holds to the rules of TOML 1.0 itself, because the library lets a header extend an inline table, and stricter parsers do not.
func Set(text string, value any, key ...string) (string, error) {
	table, all := key[:len(key)-1], statements(text)
	assignment := func(under []string) string {
		if value == nil {
			return ""
		}
		line, _ := toml.Marshal(map[string]any{"k": value}) // Text, numbers and lists of them always encode.
		return toml.Key(key[len(under):]).String() + strings.TrimPrefix(string(line), "k")
	}
	for _, s := range all {
		isValue := !s.isHeader || strings.HasPrefix(strings.TrimSpace(text[s.start:s.end]), "[[")
		switch {
		case !s.isHeader && slices.Equal(s.key, key):
			return splice(text, s.start, s.end, withComments(assignment(s.table), text[s.start:s.end])), nil
		case isValue && startsWith(key, s.key):
			return "", fmt.Errorf("%s is written in a form that cannot be added to; write it as [%s] tables, then try again",
				toml.Key(s.key), toml.Key(table))
		}
	}
	if value == nil {
		return text, nil
	}
	for _, s := range slices.Backward(all) {
		// This is the table's own header, a key under it, or a dotted key that has defined the table.
		if startsWith(s.key, table) && len(s.table) <= len(table) {
			return splice(text, s.end, s.end, assignment(s.table)), nil
		}
	}
	if len(table) > 0 {
		return Append(text, "["+toml.Key(table).String()+"]\n"+assignment(table)), nil
	}
	if len(all) == 0 {
		return Append(text, assignment(nil)), nil
	}
	start := afterOpeningComments(text[:all[0].start])
	return splice(text, start, start, assignment(nil)), nil
}

// afterOpeningComments finds the place for a file's first key among the comments before its first table. Those that
// touch the table are about it, and stay with it. A directive such as #:schema works only at the top.
func afterOpeningComments(comments string) (place int) {
	place = len(comments) - len(strings.TrimPrefix(comments, files.BOM))
	end := place
	for line := range strings.Lines(comments[place:]) {
		end += len(line)
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "#:") {
			place = end
		}
	}
	return place
}

// splice keeps the file's kind of line end, and whether its last line has one.
func splice(text string, start, end int, lines string) string {
	newline := newlineOf(text)
	lines = strings.ReplaceAll(strings.TrimRight(lines, "\r\n"), "\r\n", "\n")
	if lines != "" {
		lines = strings.ReplaceAll(lines+"\n", "\n", newline)
	}
	if end < len(text) || strings.HasSuffix(text, "\n") {
		return text[:start] + lines + text[end:]
	}
	if start == end {
		lines = newline + lines
	}
	return strings.TrimSuffix(text[:start]+lines, newline)
}

// Line writes a key and its value.
func Line(key string, value any) string {
	line, _ := toml.Marshal(map[string]any{key: value}) // Text and lists of it always encode.
	return string(line)
}

// Restore puts lines that Get returned in the place of those that now set the key. Empty lines remove the key.
func Restore(text, lines string, key ...string) string {
	for _, s := range statements(text) {
		if !s.isHeader && slices.Equal(s.key, key) {
			return splice(text, s.start, s.end, lines)
		}
	}
	return text
}

func startsWith(key, prefix []string) bool {
	return len(key) >= len(prefix) && slices.Equal(key[:len(prefix)], prefix)
}

// withComments adds the comments of the old lines to a new one. The last stays at its end, and the others go above it.
func withComments(line, old string) string {
	comments := nesting.TOML.Comments(old)
	if last := len(comments) - 1; last >= 0 && line != "" && strings.HasSuffix(strings.TrimRight(old, "\r\n"), comments[last]) {
		before := strings.TrimSuffix(strings.TrimRight(old, "\r\n"), comments[last])
		line, comments = strings.TrimSpace(line)+before[len(strings.TrimRight(before, " \t")):]+comments[last], comments[:last]
	}
	return strings.Join(append(comments, line), "\n")
}
