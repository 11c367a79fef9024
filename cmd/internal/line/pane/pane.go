// Package pane words what the Claude Code mod shows beside the line, so that the mod only has to draw.
package pane

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/render"
)

// An Entry is one row of the pane, or one toast. Its texts are clean.
type Entry struct {
	// Key stays the same for as long as the entry is about the same thing.
	Key   string     `json:"key"`
	Title string     `json:"title"`
	Text  string     `json:"text"`
	Level core.Level `json:"level"`
	// IsWindow is set on an entry that can be dismissed, and IsSeen once the person has looked at that window.
	IsWindow bool `json:"is_window,omitempty"`
	IsSeen   bool `json:"is_seen,omitempty"`
}

// Contents is all that the mod shows beside the line.
type Contents struct {
	Agents []Entry `json:"agents"`
	Topics []Entry `json:"topics"`
	// Toasts has every error here and every other window that waits. The mod shows those that it has not seen.
	Toasts []Entry `json:"toasts"`
}

// Of describes the windows and the topics of every project, as they look from one window.
func Of(report fleet.Report, topics []core.Topic, p paths.Paths, now time.Time) Contents {
	c, view := Contents{[]Entry{}, []Entry{}, []Entry{}}, store.NewView(p)
	for _, failure := range report.Errors {
		c.Agents = append(c.Agents, notice("The windows cannot be seen", failure, core.Error))
	}
	for _, unknown := range report.Unknown {
		c.Agents = append(c.Agents, notice("Not all is known", unknown, core.Warn))
	}
	for _, w := range report.Windows {
		if !w.NeedsPerson() || w.PID != 0 && w.Number() == p.Window {
			continue
		}
		title := render.Clean(w.Sign() + " " + w.Shown() + " " + render.Age(now.Sub(w.Since)))
		e := Entry{Key: keyOf(w), Title: title, Text: render.Clean(cmp.Or(w.Words(), w.Why())), Level: w.Level(), IsWindow: true, IsSeen: w.Seen}
		c.Agents = append(c.Agents, e)
		if w.Waits() && !w.Seen {
			e.Title = render.Clean(w.Shown()) + " needs you"
			c.Toasts = append(c.Toasts, e)
		}
	}
	for _, t := range topics {
		if t.Value == "" {
			continue
		}
		e := Entry{Key: store.Key(t), Title: render.Clean(titleOf(t, p)), Text: printable.Text(t.Value), Level: t.LevelAt(now)}
		if t.Overdue(now) {
			e.Text += " (overdue)"
		}
		c.Topics = append(c.Topics, e)
		if e.Level == core.Error && view.Reaches(t) {
			e.Text = printable.Short(e.Text, 200)
			c.Toasts = append(c.Toasts, e)
		}
	}
	return c
}

func notice(title, text string, level core.Level) Entry {
	return Entry{Key: files.Key(text), Title: title, Text: render.Clean(text), Level: level}
}

// keyOf changes with what the window needs, so that a button cannot dismiss a question that came after it was drawn.
func keyOf(w roster.Window) string { return files.Key(w.Key(), string(w.Reason), w.Need.String()) }

// Window returns the window of an entry, if it still needs what it did then.
func Window(report fleet.Report, key string) (_ roster.Window, found bool) {
	for _, w := range report.Windows {
		if keyOf(w) == key {
			return w, true
		}
	}
	return roster.Window{}, false
}

func titleOf(t core.Topic, p paths.Paths) string {
	switch {
	case t.Window != 0 && t.Window == p.Window:
		return t.Name + " in this window"
	case t.Window != 0:
		return t.Name + " in another window"
	case t.Project != "":
		return t.Name + " in " + filepath.Base(t.Project)
	case t.Channel != "":
		return t.Name + " from " + cmp.Or(t.From, t.Channel)
	default:
		return t.Name
	}
}
