package jsontext

import (
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestTextThatIsNestedTooDeepIsNotValid(t *testing.T) {
	nested := func(depth int) []byte { return []byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	test.Prints(t, "true false false", Valid(nested(9999)), Valid(nested(10_001)), Valid([]byte("{")))
}
