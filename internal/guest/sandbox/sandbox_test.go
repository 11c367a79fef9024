package sandbox

import (
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/test"
)

func TestOnlyTheStartOfAFloodOfDiagnosticsIsPassedOn(t *testing.T) {
	flood, w := strings.Repeat("x", guest.MaxStderrBytes), new(stderrWriter)
	passed := test.Stderr(t, func() {
		for _, text := range []string{"first ", flood, "last"} {
			test.Equal(t, "the bytes taken", test.Must(w.Write([]byte(text))), len(text))
		}
	})
	test.Equal(t, "what was passed on", passed, ("first " + flood)[:guest.MaxStderrBytes])
}
