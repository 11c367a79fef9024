package numfmt

import (
	"fmt"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestFiguresRoundDown(t *testing.T) {
	for done, want := range map[float64]string{-1: " ░░░░", 49.9: "█ ░░░", 50: "██ ░░", 500: "████ "} {
		full, empty := Bar(done, 100, 4)
		test.Equal(t, fmt.Sprint("the bar for ", done), full+" "+empty, want)
	}
	for seconds, want := range map[float64]string{-1: "0s", 59.9: "59s", 119: "1m", 3959: "1h5m", 187199: "2d3h"} {
		test.Equal(t, fmt.Sprint(seconds, " seconds"), Duration(seconds), want)
	}
	test.Equal(t, "money", Money(0.421), "$0.42")
}
