package typo

import (
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestOnlyANearNameIsSuggested(t *testing.T) {
	names := []string{"nord", "dracula"}
	test.Prints(t, `did you mean "dracula"? use one of nord, dracula`, Nearest("darcula", names), Nearest("something else", names))
}
