// Package channel delivers a value to a place other than the status line.
package channel

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/render"
)

// An Event is one publish, or a clear if its Value is empty. Its JSON is a line of the log.
type Event struct {
	Time  time.Time `json:"time"`
	Topic string    `json:"topic"`
	status.Status
	Project string `json:"project"`
	// Scoped means that the topic belongs to Project, so that another project can have one of the same name.
	Scoped bool `json:"scoped,omitempty"`
	// Alert is config.Overdue or the like, for an event that no publish caused.
	Alert string `json:"alert,omitempty"`
	// For an alert about a window, Heading names that in plain words, and Need is as in roster.Window.NeedID.
	Heading string `json:"heading,omitempty"`
	Need    string `json:"need,omitempty"`
	// Delay is how long the event has lain in a queue.
	Delay time.Duration `json:"-"`
}

// heading and body are a notification's two parts. It has room for line breaks.
func (e Event) heading() string {
	name := e.Topic
	if e.Scoped {
		name += " in " + filepath.Base(e.Project)
	}
	return cmp.Or(render.Clean(e.Heading), "["+string(e.Level)+"] "+render.Clean(name))
}

func (e Event) body() string {
	lines := strings.Split(strings.TrimSpace(e.Value), "\n")
	for i, line := range lines {
		lines[i] = render.Clean(line)
	}
	// A chat shows when a message arrived, so an old failure would pass for a new one.
	if e.Delay >= time.Minute {
		lines[0] = "(" + render.Age(e.Delay) + " ago) " + lines[0]
	}
	return strings.Join(lines, "\n")
}

// inChat gives the two parts for a chat, which shows them on one line. The first line of an
// alert about a window says what its heading says, so only the window's own words follow that.
func (e Event) inChat() (heading, body string) {
	if e.Heading != "" {
		_, e.Value, _ = strings.Cut(e.Value, "\n")
	}
	if e.Heading != "" && e.Value == "" {
		return e.heading(), strings.TrimRight(" "+e.body(), " ")
	}
	return e.heading() + ": ", e.body()
}
