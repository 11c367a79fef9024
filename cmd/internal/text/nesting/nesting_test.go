package nesting

import (
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestOnlyBracketsOutsideStringsAndCommentsCount(t *testing.T) {
	deep := strings.Repeat("[", MaxDepth+1)
	test.Prints(t, "<nil> <nil> <nil>", JSON.Check(deep[1:]), JSON.Check(`"\"`+deep+`" /* `+deep), TOML.Check("'''\n"+deep+"''' # "+deep))
	for _, text := range []string{deep, `'\'` + deep, "\"unclosed\n" + deep, strings.Repeat("a.", MaxDepth+1)} {
		test.Has(t, TOML.Check(text), "nested deeper")
	}
}
