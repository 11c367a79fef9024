package shellword

import (
	"strings"
	"testing"
	"unicode"

	"mvdan.cc/sh/v3/shell"

	"github.com/topicline/topicline/internal/test"
)

func TestAShellReadsTheSameWordsBack(t *testing.T) {
	words := []string{"plain", "", "two words", "Jo's", "$(boom) `x` *", "it's\ntwo lines", "\x1b[2J", "日本"}
	for name, line := range map[string]string{"Join": Join(words...), "ToPaste": ToPaste(words...)} {
		test.Equal(t, "the words of "+name, test.Must(shell.Fields(line, nil)), words)
	}
	test.Equal(t, "whether Join needs bash", strings.Contains(Join(words...), "$'"), false)
	test.Equal(t, "whether a line to paste can act on a terminal", strings.ContainsFunc(ToPaste(words...), unicode.IsControl), false)
	test.Equal(t, "a word with a null byte", ToPaste("a\x00b"), "ab")
}
