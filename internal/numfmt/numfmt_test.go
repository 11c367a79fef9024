package numfmt

import (
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestFiguresRoundDown(t *testing.T) {
	for done, want := range map[float64]string{-1: " ░░░░", 49.9: "█ ░░░", 50: "██ ░░", 500: "████ "} {
		full, empty := Bar(done, 100, 4)
		test.Prints(t, want, full, empty)
	}
	test.Prints(t, "0s 59s 1m 1h5m 2d3h $0.42", Duration(-1), Duration(59.9), Duration(119), Duration(3959), Duration(187199), Money(0.421))
}
