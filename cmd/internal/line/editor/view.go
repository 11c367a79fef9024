package editor

import (
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/line/pane"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
)

// The status bar has no width that an extension can know, and a row of the list has one line.
const (
	lineCells = 80
	rowCells  = 200
)

// A view is all that the extension shows. Its texts are clean.
type view struct {
	Line string `json:"line"`
	// Level colours the line while a window that has not been seen waits.
	Level   core.Level   `json:"level"`
	Windows []pane.Entry `json:"windows"`
	Topics  []pane.Entry `json:"topics"`
}

func viewOf(p paths.Paths, report fleet.Report, now time.Time) *view {
	s := store.OpenWithProject(p)
	topics, _ := s.All(now) // The line has the marker for that.
	contents := pane.Of(report, topics, p, now)
	for i, entry := range contents.Topics {
		contents.Topics[i].Text = printable.Short(entry.Text, rowCells)
	}
	v := &view{Line: lineOf(s, now), Level: core.Info, Windows: contents.Agents, Topics: contents.Topics}
	if i := slices.IndexFunc(report.Windows, func(w roster.Window) bool { return w.NeedsPerson() && !w.Seen }); i >= 0 {
		v.Level = report.Windows[i].Level()
	}
	return v
}

// lineOf leaves out the user's formatter, style and icons, which are made for a terminal and its font.
func lineOf(s store.Store, now time.Time) string {
	s.Config, _ = s.Config.WithSegments([]string{look.Agents, look.Topics})
	s.Config.Style = look.Plain
	s.Config.Icons = look.NoIcons
	s.Config.MaxRows = 1
	d := draw.Prepare(s, "", lineCells, now)
	d.KeepFresh()
	return d.Fit(d.DefaultLayout(), d.Faults.Marker()).Plain()
}
