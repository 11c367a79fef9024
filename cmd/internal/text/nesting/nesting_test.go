package nesting

import (
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestOnlyBracketsOutsideStringsAndCommentsCount(t *testing.T) {
	deep := strings.Repeat("[", maxDepth+1)
	test.Equal(t, "at the limit", JSON.Check(deep[1:]), nil)
	test.Equal(t, "in a string or a comment of JSON", JSON.Check(`"\"`+deep+`" /* `+deep), nil)
	test.Equal(t, "in a string or a comment of TOML", TOML.Check("'''\n"+deep+"''' # "+deep), nil)
	for _, text := range []string{deep, `'\'` + deep, "\"unclosed\n" + deep, strings.Repeat("a.", maxDepth+1)} {
		test.Has(t, TOML.Check(text), "nested deeper")
	}
}
