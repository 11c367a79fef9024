// Package segment draws what a status line shows beside the topics.
package segment

import (
	"errors"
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
	draw func(in *Input, argument string) []drawn
	// color is one of the middle tones, which read on light and dark terminals alike.
	color string
	// unicode and nerd are its icons.
	unicode, nerd string
	// isGauge is set if it shows a share, and so has thresholds and can have a bar.
	isGauge bool
}

// kinds are in the order in which they shorten, and then drop, on a narrow terminal.
// Ordinary topics go at the row for topics, and warnings, errors and pins after them all.
var kinds = [...]kind{
	{"clock", clock, "", "◷", "\uf017", false},
	{"text:", literal, "", "", "", false},
	{"host:", hostField, "", "", "", false},
	{"lines", lines, "", "≡", "\uf440", false},
	{"duration", duration, "", "◴", "\uf252", false},
	{"cache", cache, "", "↻", "\uf1c0", false},
	{"effort", effort, "", "↯", "\uf0e7", false},
	{"session", session, "", "§", "\uf02b", false},
	{"pr", pullRequest, "133", "⇄", "\uf407", false},
	{"cost", cost, "", "", "\uf0d6", false},
	{"tokens", tokens, "", "∑", "\uf292", true},
	{"changes", changes, "166", "", "\uf044", false},
	{"subagents", subagents, "30", "↳", "\uf0e8", false},
	{"window", window, "32", "▣", "\uf2d0", false},
	{"pace", pace, "", "↗", "\uf201", false},
	{"limit:7d", sevenDays, "", "◑", "\uf073", true},
	{"limit:5h", fiveHours, "", "◑", "\uf0e4", true},
	{"limits", limits, "", "◑", "\uf0e4", true},
	{name: topics},
	{agentsName, agents, "", "", "", false},
	{"model", model, "30", "◆", "\uf2db", false},
	{"folder", folder, "32", "⌂", "\uf07b", false},
	{"branch", branch, "133", "⎇", "\ue0a0", false},
	{"context", contextUse, "28", "◔", "\uf200", true},
	{name: someTopics},
	{name: fill},
}

const (
	topics     = "topics"
	someTopics = "topic:"
	agentsName = "agents"
	fill       = "fill"
	// MaxPerRow and maxBytes bound a line, which a cloned repository may set.
	MaxPerRow = 32
	maxBytes  = 256
)

// key is the kind's name in [colors] and [segments].
func (k kind) key() string { return strings.TrimSuffix(k.name, ":") }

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
	if name == "limit:" {
		name += strings.TrimSpace(argument)
	}
	return slices.IndexFunc(kinds[:], func(k kind) bool { return k.name == name }), argument
}

// Names lists the segments in the order of the alphabet. One that takes an argument ends in a colon.
func Names() (names []string) {
	for _, k := range kinds {
		names = append(names, k.name)
	}
	slices.Sort(names)
	return names
}

// Check says what is wrong with a segment as a config names it.
func Check(segment string) error {
	switch i, argument := find(segment); {
	case len(segment) > maxBytes:
		return fmt.Errorf("a segment is %d bytes long; the limit is %d bytes", len(segment), maxBytes)
	case i < 0:
		name := segment
		if !strings.HasPrefix(name, "limit") {
			name = strings.SplitAfter(segment, ":")[0]
		}
		return fmt.Errorf("%.40q is not a segment; %s", segment, typo.Nearest(name, Names()))
	case strings.HasSuffix(kinds[i].name, ":") && argument == "":
		return fmt.Errorf("%q needs something after its colon", segment)
	case kinds[i].name == someTopics:
		return glob.Check(argument)
	}
	return nil
}

// CheckOptions is Check for the name of a table under [segments]. There "host" stands for every host:FIELD, and so on.
func CheckOptions(name string) error {
	if name == fill {
		return errors.New("fill takes no options")
	}
	if i, _ := find(name + ":"); i >= 0 {
		return nil
	}
	return Check(name)
}

// IsGauge reports whether a segment takes warn, error and bar.
func IsGauge(name string) bool {
	i, _ := find(name)
	return i >= 0 && kinds[i].isGauge
}

// ColorKeys are the keys of [colors].
func ColorKeys() []string {
	keys := []string{"info", "ok", "warn", "error", "stale", "separator", "block"}
	for _, k := range kinds {
		if k.draw != nil {
			keys = append(keys, k.key())
		}
	}
	return keys
}
