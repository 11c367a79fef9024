package typo

import (
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestOnlyANearNameIsSuggested(t *testing.T) {
	names := []string{"nord", "dracula"}
	test.Equal(t, "a typo", Nearest("darcula", names), `did you mean "dracula"?`)
	test.Equal(t, "another word", Nearest("something else", names), "use one of nord, dracula")
}
