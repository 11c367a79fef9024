package render_test

import (
	"testing"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
	"github.com/topicline/topicline/render"
)

func TestAMachinesLongNameKeepsItsEnd(t *testing.T) {
	for from, want := range map[string]string{
		"build-runner-eu-west-1-a":       "build-runner-eu-west-1-a",
		"build-runner-eu-west-1-node-01": "build-runner-eu-west…-01",
		"buildrunnereuwest1nodenumber01": "buildrunnereuwest1noden…",
	} {
		frame := render.NewFrame([]core.Topic{{Value: "x", Size: 1, From: from}}, render.Options{Ruler: render.Ruler{Ellipsis: "…"}}, test.Noon)
		test.Equal(t, "the label of "+from, frame.Items[0].Label, want)
	}
}
