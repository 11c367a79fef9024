package draw

import (
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/render"
)

// A Look is a bundled way to draw the line.
type Look struct {
	Name string
	// Config is the lines that give it.
	Config string
}

// Looks lists them all.
func Looks() []Look {
	module := func(name string) string { return "\n\n[formatter]\nmodule = \"" + name + `"` }
	return []Look{
		{"topics only", `line = ["topics"]`},
		{"whole line", config.Starter},
		{"compact", `line = ["topics"]` + module("compact")},
		{"dashboard", config.Starter + module("dashboard")},
		{"powerline", config.Starter + module("powerline")},
	}
}

// Preview draws the status line from the live topics and a sample host.
func Preview(s store.Store, columns int, now time.Time) *Drawing {
	host := hostjson.Sample(s.Paths.Folder, now)
	d := Prepare(s, host, columns, now)
	d.AddSegments(host)
	return d
}

// PreviewLook is Preview with a look's settings, and with sample topics if there are no live ones.
func PreviewLook(s store.Store, look Look, columns int, now time.Time) *Drawing {
	s.Config = s.Config.WithLook(look.Config)
	host := hostjson.Sample(s.Paths.Folder, now)
	d := Prepare(s, host, columns, now)
	if len(d.Frame.Items) == 0 {
		d.Frame.Items = render.NewFrame(usualTopics(now), d.Frame.Options, now).Items
	}
	d.AddSegments(host)
	return d
}
