package look

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/cmd/internal/text/typo"
)

// A Kind is one kind of segment. Package segment has the function that draws it.
type Kind struct {
	// Name ends in a colon if an argument follows it.
	Name string
	// Shows is a few words for the picker.
	Shows string
	// Color is one of the middle tones, which read on light and dark terminals alike.
	Color string
	// Unicode and Nerd are its icons.
	Unicode, Nerd string
	// IsGauge is set if it shows a share, and so has thresholds and can have a bar.
	IsGauge bool
}

// Kinds are in the order in which they shorten, and then drop, on a narrow terminal.
// Ordinary topics go at the row for topics, and warnings, errors and pins after them all.
var Kinds = [...]Kind{
	{"clock", "the time of day", "", "◷", "\uf017", false},
	{"text:", "your own text", "", "", "", false},
	{"host:", "a field of the host's JSON", "", "", "", false},
	{"lines", "lines added and removed", "", "≡", "\uf440", false},
	{"duration", "the session's length", "", "◴", "\uf252", false},
	{"cache", "when the prompt cache expires", "", "↻", "\uf1c0", false},
	{"effort", "the model's effort level", "", "↯", "\uf0e7", false},
	{"session", "the session's name", "", "§", "\uf02b", false},
	{"pr", "the open pull request", "133", "⇄", "\uf407", false},
	{"cost", "what the session has cost", "", "", "\uf0d6", false},
	{"tokens", "the context in tokens", "", "∑", "\uf292", true},
	{"changes", "changed files and commits", "166", "", "\uf044", false},
	{"subagents", "this window's subagents", "30", "↳", "\uf0e8", false},
	{"window", "this window's name", "32", "▣", "\uf2d0", false},
	{"pace", "a limit that will run out", "", "↗", "\uf201", false},
	{"limit:7d", "the limit for a week", "", "◑", "\uf073", true},
	{"limit:5h", "the limit for five hours", "", "◑", "\uf0e4", true},
	{"limits", "each rate limit", "", "◑", "\uf0e4", true},
	{Name: Topics, Shows: "the published topics"},
	{Name: Agents, Shows: "the windows that need you"},
	{"model", "the model's name", "30", "◆", "\uf2db", false},
	{"folder", "the working folder", "32", "⌂", "\uf07b", false},
	{"branch", "the git branch", "133", "⎇", "\ue0a0", false},
	{"context", "how full the context is", "28", "◔", "\uf200", true},
	{Name: SomeTopics, Shows: "the topics that match"},
	{Name: Fill, Shows: "pushes the rest to the right"},
}

// These kinds have a part in how the others are placed.
const (
	Topics     = "topics"
	SomeTopics = "topic:"
	Agents     = "agents"
	Fill       = "fill"
)

// Question is the key of [colors] for a window that asks one.
const Question = "question"

// MaxPerRow and maxBytes bound a line, which a cloned repository may set.
const (
	MaxPerRow = 32
	maxBytes  = 256
)

// Key is the kind's name in [colors] and [segments].
func (k Kind) Key() string { return strings.TrimSuffix(k.Name, ":") }

// DefaultLine is the line of someone who wants only topics.
func DefaultLine() [][]string { return [][]string{{Topics}} }

// IsDefault reports whether a line is DefaultLine.
func IsDefault(line [][]string) bool {
	return len(line) == 1 && slices.Equal(line[0], []string{Topics})
}

// Find returns a segment's place in Kinds, or -1, and what follows its colon.
func Find(segment string) (index int, argument string) {
	name, argument, hasArgument := strings.Cut(segment, ":")
	name = strings.TrimSpace(name)
	if hasArgument {
		name += ":"
	}
	if name == "limit:" {
		name += strings.TrimSpace(argument)
	}
	return slices.IndexFunc(Kinds[:], func(k Kind) bool { return k.Name == name }), argument
}

// Names lists the segments in the order of the alphabet. One that takes an argument ends in a colon.
func Names() (names []string) {
	for _, k := range Kinds {
		names = append(names, k.Name)
	}
	slices.Sort(names)
	return names
}

// Check says what is wrong with a segment as a config names it.
func Check(segment string) error {
	switch i, argument := Find(segment); {
	case len(segment) > maxBytes:
		return fmt.Errorf("a segment is %d bytes long; the limit is %d bytes", len(segment), maxBytes)
	case i < 0:
		name := segment
		if !strings.HasPrefix(name, "limit") {
			name = strings.SplitAfter(segment, ":")[0]
		}
		return fmt.Errorf("%.40q is not a segment; %s", segment, typo.Nearest(name, Names()))
	case strings.HasSuffix(Kinds[i].Name, ":") && argument == "":
		return fmt.Errorf("%q needs something after its colon", segment)
	case Kinds[i].Name == SomeTopics:
		return glob.Check(argument)
	}
	return nil
}

// CheckOptions is Check for the name of a table under [segments]. There "host" stands for every host:FIELD, and so on.
func CheckOptions(name string) error {
	if name == Fill {
		return errors.New("fill takes no options")
	}
	if i, _ := Find(name + ":"); i >= 0 {
		return nil
	}
	return Check(name)
}

// IsGauge reports whether a segment takes warn, error and bar.
func IsGauge(name string) bool {
	i, _ := Find(name)
	return i >= 0 && Kinds[i].IsGauge
}

// ColorKeys are the keys of [colors].
func ColorKeys() []string {
	keys := []string{"info", "ok", "warn", "error", "stale", "separator", "block", Question}
	for _, k := range Kinds {
		if k.Name != Topics && k.Name != SomeTopics && k.Name != Fill {
			keys = append(keys, k.Key())
		}
	}
	return keys
}
