package glob

import (
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestAStarMatchesASlashToo(t *testing.T) {
	test.Prints(t, "true true false", Match([]string{"x", "ci*"}, "ci/shop"), Match([]string{"[a-c]?"}, "ci"), Match(nil, "ci"))
	test.Has(t, Check("a", "["), "is not a pattern")
}
