// Package shellword quotes text for a POSIX shell.
package shellword

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Join makes a command line that any POSIX shell reads back as the same words.
func Join(words ...string) string {
	return join(words, syntax.LangPOSIX)
}

// ToPaste is Join for a line that a person is shown. It writes a control character as an escape, which bash and zsh read.
func ToPaste(words ...string) string {
	return join(words, syntax.LangBash)
}

func join(words []string, language syntax.LangVariant) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		word = strings.ReplaceAll(word, "\x00", "") // No argument can hold one.
		var err error
		if quoted[i], err = syntax.Quote(word, language); err != nil {
			// The library has no POSIX form for a control character, which single quotes keep as it is.
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
