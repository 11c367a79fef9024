package core_test

import (
	"strings"
	"testing"

	"github.com/topicline/topicline/core"
)

var durations = map[string]string{
	"90s": "90s", "30m": "30m", "24h": "24h", "1d": "24h", "7d": "7d", "1d12h": "36h", "1.5h": "90m",
	"0.5d": "12h", "1500ms": "1.5s", "Never": "never",
	"24": "has no unit", "0": "has no unit", "0s": "not a length", "-1h": "not a length", "-1d": "not a length",
	"1M": "not a length", "d": "not a length", "": "not a length", "999999999d": "not a length", "1d-1h": "not a length",
}

func TestParseDuration(t *testing.T) {
	for text, want := range durations {
		if d, err := core.ParseDuration(text); err == nil && d.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q = %v, %v; want %s", text, d, err, want)
		}
	}
}

func FuzzDuration(f *testing.F) {
	for text := range durations {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := core.ParseDuration(text)
		if err != nil {
			return
		}
		if again, err := core.ParseDuration(d.String()); d <= 0 || again != d {
			t.Fatalf("%q = %d, written %s, read back as %d, %v", text, d, d, again, err)
		}
	})
}
