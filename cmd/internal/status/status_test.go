package status

import (
	"testing"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func TestAStatusComesFromATopicAndGoesBack(t *testing.T) {
	topic := core.Topic{Name: "t", Value: "v", Level: core.OK, URL: "https://a", Until: test.Noon, Size: 9}
	test.Equal(t, "the topic", Of(topic).On(core.Topic{Name: "t", Size: 9}), topic)
	topic.Value = " "
	info := OfChange(core.Change{Value: "v", Level: core.Info})
	test.Equal(t, "the status of a blank value", Of(topic), Status{})
	test.Equal(t, "the level for info", info.Level, "")
	test.Equal(t, "that level spelt out", info.WithLevel().Level, core.Info)
}
