package sandbox

import (
	"fmt"
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/test"
)

func TestOnlyTheStartOfAFloodOfDiagnosticsIsPassedOn(t *testing.T) {
	flood, w := strings.Repeat("x", guest.MaxStderrBytes), new(stderrWriter)
	passed := test.Stderr(t, func() {
		for _, text := range []string{"first ", flood, "last"} {
			n, err := w.Write([]byte(text))
			test.Prints(t, fmt.Sprint(len(text), nil), n, err)
		}
	})
	test.Prints(t, ("first " + flood)[:guest.MaxStderrBytes], passed)
}
