package glob

import (
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestAStarMatchesASlashToo(t *testing.T) {
	test.Equal(t, "a star", Match([]string{"x", "ci*"}, "ci/shop"), true)
	test.Equal(t, "a range", Match([]string{"[a-c]?"}, "ci"), true)
	test.Equal(t, "no pattern", Match(nil, "ci"), false)
	test.Has(t, Check("a", "["), "is not a pattern")
}
