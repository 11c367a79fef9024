// Package fleet asks the sources for their windows, and answers who needs a person.
package fleet

import (
	"fmt"
	"strings"

	"github.com/topicline/topicline/cmd/internal/config"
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
	// missing names the first few remotes whose windows are not all known, so that the rest does not pass for calm.
	missing string
}

const maxNames, maxNameCells = 3, 24

// value is what the topic says.
func (s summary) value() string {
	switch {
	case s.names != "":
		return s.text + ": " + s.names
	case s.missing != "":
		return s.text + " ⚠ " + s.missing
	default:
		return s.text
	}
}

// lacking adds the remotes that are missing. A summary that asks for a person stays as it is, since each change would be forwarded again.
func (s summary) lacking(remotes []string) summary {
	if s.level == core.Info {
		s.missing = firstFew(remotes)
	}
	return s
}

// missingRemotes has the name and the state of each remote whose last answer leaves something unknown.
func missingRemotes(r *roster.Roster, c config.Config, now roster.Moment) (remotes []string) {
	for _, a := range r.Recent(now) {
		if a.Source == roster.Remote && c.Remotes[a.Profile] != nil && a.Gap() != "" {
			remotes = append(remotes, a.Profile+" "+a.Gap())
		}
	}
	return remotes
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
		return summary{text: text, level: core.Warn, names: firstFew(waiting)}
	case busy > 0:
		return summary{text: fmt.Sprintf("%s %d busy", text, busy), level: core.Info}
	default:
		return summary{text: text + " idle", level: core.Info}
	}
}

func firstFew(names []string) string {
	if len(names) > maxNames {
		names = append(names[:maxNames:maxNames], "…")
	}
	return strings.Join(names, ", ")
}
