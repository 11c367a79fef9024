package config

import (
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestABlankCommandForJumpIsNone(t *testing.T) {
	for written, want := range map[string]string{`" "`: "", `"\n\t"`: "", `"focus it"`: "focus it"} {
		test.Equal(t, written, load(t, "[jump]\ncommand = "+written).Jump.Command, want)
	}
}
