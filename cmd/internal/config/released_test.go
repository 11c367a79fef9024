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
	type settings struct {
		channels   []string
		polls      int
		line       [][]string
		errorColor string
	}
	whole := [][]string{{"folder", "branch", "model", "context", "fill", "limits", "cost"}, {"topics"}}
	for file, want := range map[string]settings{
		"release-0.1.toml": {[]string{"log", "slack"}, 0, [][]string{{"topics"}}, ""},
		"release-0.2.toml": {[]string{"log", "phone", "slack", "team"}, 1, whole, "#d20f39"},
		"release-0.3.toml": {[]string{"desktop", "log"}, 0, [][]string{{"topics"}}, ""},
	} {
		c := Load(paths.Paths{Override: filepath.Join("testdata", file)})
		test.Equal(t, "the mistakes in "+file, c.Err, nil)
		test.Equal(t, file, settings{slices.Sorted(maps.Keys(c.Channels)), len(c.Polls), c.Line, c.Colors["error"]}, want)
	}
}
