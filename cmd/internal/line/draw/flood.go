package draw

import (
	"slices"
	"strings"

	"github.com/topicline/topicline/core"
)

// boundShared keeps a flood of long shared values from slowing the line. Past a
// budget that no line has room for, it cuts the older ones before they are measured.
func boundShared(topics []core.Topic, pins []string) []core.Topic {
	const budgetBytes, shortBytes = 16 << 10, 48
	used := 0
	for i := range topics {
		if t := &topics[i]; t.Channel != "" && len(t.Value) > shortBytes && !slices.Contains(pins, t.Name) {
			used += len(t.Value)
			if used > budgetBytes {
				t.Value = strings.ToValidUTF8(t.Value[:shortBytes], "") + "…"
			}
		}
	}
	return topics
}
