package status

import (
	"fmt"
	"testing"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

func TestAStatusComesFromATopicAndGoesBack(t *testing.T) {
	topic := core.Topic{Name: "t", Value: "v", Level: core.OK, URL: "https://a", Until: test.Noon, Size: 9}
	test.Prints(t, fmt.Sprint(topic), Of(topic).On(core.Topic{Name: "t", Size: 9}))
	topic.Value = " "
	info := OfChange(core.Change{Value: "v", Level: core.Info})
	test.Prints(t, "true  info", Of(topic) == Status{}, info.Level, info.WithLevel().Level)
}
