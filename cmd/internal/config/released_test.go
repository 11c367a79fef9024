package config

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/test"
)

// Each fixture has every key that its release knew.
func TestTheConfigsOfEarlierReleasesOpenWhole(t *testing.T) {
	for file, want := range map[string]string{
		"release-0.1.toml": "<nil> [log slack] 0 [[topics]] ",
		"release-0.2.toml": "<nil> [log phone slack team] 1 [[folder branch model context fill limits cost] [topics]] #d20f39",
	} {
		c := Load(paths.Paths{Override: filepath.Join("testdata", file)})
		test.Prints(t, want, c.Err, slices.Sorted(maps.Keys(c.Channels)), len(c.Polls), c.Line, c.Colors["error"])
	}
}
