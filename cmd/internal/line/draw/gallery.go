package draw

import (
	"fmt"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// A Look is a bundled way to draw the line.
type Look struct {
	Name string
	// Config is the lines that give it.
	Config string
}

// Layouts lists the bundled arrangements of the line.
func Layouts() []Look {
	module := func(name string) string { return "\n\n[formatter]\nmodule = \"" + name + `"` }
	return []Look{
		{"topics only", `line = ["topics"]`},
		{"whole line", config.Starter},
		{"compact", `line = ["topics"]` + module("compact")},
		{"dashboard", config.Starter + module("dashboard")},
		{"powerline", config.Starter + module("powerline")},
	}
}

// ThemeLook is one row of segments and topics in a theme and a style.
func ThemeLook(theme, style string) Look {
	const line = `line = ["folder", "branch", "model", "context", "topics"]`
	return Look{theme + " " + style, fmt.Sprintf("%s\ntheme = %q\nstyle = %q", line, theme, style)}
}

// Preview draws the status line from the live topics and a sample host.
func Preview(s store.Store, columns int, now time.Time) *Drawing {
	return Prepare(s, hostjson.Sample(s.Paths.Folder, now), columns, now)
}

// Showcase is Preview with sample windows, and with sample topics if there are no live ones.
func Showcase(s store.Store, columns int, now time.Time) *Drawing {
	d := read(s, scene{host: hostjson.Sample(s.Paths.Folder, now), windows: sampleWindows(now), columns: columns, now: now})
	if !slices.ContainsFunc(d.topics, func(t core.Topic) bool { return render.Clean(t.Value) != "" }) {
		d.topics = shownTopics(now)
	}
	d.Paths.Window = 1
	return d.compose()
}

func sampleWindows(now time.Time) *roster.Summary {
	return &roster.Summary{Windows: []roster.Window{
		{Name: "shop-57", PID: 1, State: roster.Busy, Subagents: 2},
		{Name: "api-3", State: roster.Waiting, Reason: roster.Question, Said: "Postgres or SQLite?", Since: now.Add(-2 * time.Minute)},
		{Name: "web-1", State: roster.Busy},
	}}
}

func shownTopics(now time.Time) []core.Topic {
	return []core.Topic{
		sampleTopic("build", "✓ build", core.OK, now), sampleTopic("ci", "tests 41/50", core.Error, now.Add(-time.Minute)),
		sampleTopic("disk", "disk 85%", core.Warn, now.Add(-2*time.Minute)), sampleTopic("note", "deploy at 5", core.Info, now.Add(-time.Hour)),
	}
}
