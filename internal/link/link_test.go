package link

import (
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestWhatMayBeALink(t *testing.T) {
	test.Check(Check("https://a/é"))
	test.Equal(t, "in ASCII", ASCII("https://a/é"), "https://a/%C3%A9")
	for _, address := range []string{
		"javascript:1", "https://", "https://a b", "https://a\x1b\\", "https://a/" + strings.Repeat("x", maxBytes),
	} {
		test.Has(t, Check(address), "url ")
	}
}
