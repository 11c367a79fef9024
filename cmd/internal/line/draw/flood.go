package draw

import (
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/segment"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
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

// withoutHopeless leaves out, and counts, the topics that cannot show in one row because more than a row's worth
// of newer ones have their priority. Measuring them would be half of the cost of a full registry.
func withoutHopeless(topics []core.Topic, options render.Options, now time.Time) (kept []core.Topic, omitted int) {
	type class struct {
		level    core.Level
		isShared bool
	}
	room := options.Columns/(1+options.Width(render.NewFrame(nil, options, now).Separator)) + 2
	if len(topics) <= room {
		return topics, 0
	}
	kept, seen := topics[:0], map[class]int{}
	for _, t := range topics {
		c := class{t.LevelAt(now), t.Channel != ""}
		switch {
		case render.Clean(t.Value) == "":
		case seen[c] < room:
			seen[c]++
			kept = append(kept, t)
		default:
			omitted++
		}
	}
	return kept, omitted
}

// canOmit reports whether a line is the one row of topics for which withoutHopeless holds.
func canOmit(c config.Config, columns int) bool {
	return columns > 0 && c.MaxRows == 1 && len(c.Pin) == 0 && segment.IsDefault(c.Line) && !c.Formatter.InUse() && !c.Look().ChangesTopics()
}
