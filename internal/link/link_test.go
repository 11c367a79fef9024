package link

import (
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestWhatMayBeALink(t *testing.T) {
	test.Prints(t, "<nil> https://a/%C3%A9", Check("https://a/é"), ASCII("https://a/é"))
	for _, address := range []string{
		"javascript:1", "https://", "https://a b", "https://a\x1b\\", "https://a/" + strings.Repeat("x", maxBytes),
	} {
		test.Has(t, Check(address), "url ")
	}
}
