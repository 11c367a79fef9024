// Package fleet asks the sources for their windows, and answers who needs a person.
package fleet

import (
	"fmt"
	"strings"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
)

// Topic is the topic that holds the summary.
const Topic = "fleet"

// A summary is empty when there are no windows.
type summary struct {
	text  string
	level core.Level
	// names are the first few of those who wait.
	names string
}

const maxNames, maxNameCells = 3, 24

// value is what the topic says.
func (s summary) value() string {
	if s.names == "" {
		return s.text
	}
	return s.text + ": " + s.names
}

func summarize(windows []roster.Window) summary {
	if len(windows) == 0 {
		return summary{}
	}
	var offline, busy int
	var waiting []string
	for _, w := range windows {
		switch {
		case w.State == "offline":
			offline++
		case w.Waits():
			waiting = append(waiting, printable.Short(w.Name, maxNameCells))
		case w.Works():
			busy++
		}
	}
	text := fmt.Sprintf("%d↑", len(windows)-offline)
	if offline > 0 {
		text += fmt.Sprintf(" %d↓", offline)
	}
	switch {
	case len(waiting) > 0:
		text = fmt.Sprintf("%s %d waiting", text, len(waiting))
		return summary{text, core.Warn, firstFew(waiting)}
	case busy > 0:
		return summary{fmt.Sprintf("%s %d busy", text, busy), core.Info, ""}
	default:
		return summary{text + " idle", core.Info, ""}
	}
}

func firstFew(names []string) string {
	if len(names) > maxNames {
		names = append(names[:maxNames:maxNames], "…")
	}
	return strings.Join(names, ", ")
}
