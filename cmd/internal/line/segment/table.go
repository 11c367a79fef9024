// Package segment draws what a status line shows beside the topics.
package segment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/cmd/internal/text/typo"
)

// A kind is one row of the table.
type kind struct {
	// name ends in a colon if an argument follows it.
	name string
	// draw returns nothing if its data is absent.
	draw func(in *Input, argument string) drawn
	// color is one of the middle tones, which read on light and dark terminals alike.
	color string
}

// kinds are in the order in which they shorten, and then drop, on a narrow terminal.
// Ordinary topics go at the row for topics, and warnings, errors and pins after them all.
var kinds = [...]kind{
	{"clock", clock, ""},
	{"text:", literal, ""},
	{"host:", hostField, ""},
	{"lines", lines, ""},
	{"duration", duration, ""},
	{"effort", effort, ""},
	{"session", session, ""},
	{"pr", pullRequest, "133"},
	{"cost", cost, ""},
	{"changes", changes, "166"},
	{"limits", limits, ""},
	{name: topics},
	{"model", model, "30"},
	{"folder", folder, "32"},
	{"branch", branch, "133"},
	{"context", contextUse, "28"},
	{name: someTopics},
	{name: fill},
}

const (
	topics     = "topics"
	someTopics = "topic:"
	fill       = "fill"

	// MaxPerRow and maxBytes bound a line, which a cloned repository may set.
	MaxPerRow = 32
	maxBytes  = 256
)

// Default is the line of someone who wants only topics.
func Default() [][]string { return [][]string{{topics}} }

// IsDefault reports whether a line is Default.
func IsDefault(line [][]string) bool {
	return len(line) == 1 && len(line[0]) == 1 && line[0][0] == topics
}

func find(segment string) (index int, argument string) {
	name, argument, hasArgument := strings.Cut(segment, ":")
	name = strings.TrimSpace(name)
	if hasArgument {
		name += ":"
	}
	return slices.IndexFunc(kinds[:], func(k kind) bool { return k.name == name }), argument
}

// Check says what is wrong with a segment as a config names it.
func Check(segment string) error {
	switch i, argument := find(segment); {
	case len(segment) > maxBytes:
		return fmt.Errorf("a segment is %d bytes long; the limit is %d bytes", len(segment), maxBytes)
	case i < 0:
		var names []string
		for _, k := range kinds {
			names = append(names, k.name)
		}
		slices.Sort(names)
		return fmt.Errorf("%.40q is not a segment; %s", segment, typo.Nearest(strings.SplitAfter(segment, ":")[0], names))
	case strings.HasSuffix(kinds[i].name, ":") && argument == "":
		return fmt.Errorf("%q needs something after its colon", segment)
	case kinds[i].name == someTopics:
		return glob.Check(argument)
	}
	return nil
}

// ColorKeys are the keys of [colors].
func ColorKeys() []string {
	keys := []string{"info", "ok", "warn", "error", "stale", "separator"}
	for _, k := range kinds {
		if k.draw != nil {
			keys = append(keys, strings.TrimSuffix(k.name, ":"))
		}
	}
	return keys
}
