package draw

import (
	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/line/segment"
	"github.com/topicline/topicline/cmd/internal/window/roster"
)

// AddWindows puts the windows into the frame. Only a user's formatter reads them there, so other lines do not pay for that.
func (d *Drawing) AddWindows() {
	in := d.input()
	d.Frame.Windows = segment.Windows(in)
	d.windows = in.Windows
}

// wantWatcher keeps the watcher running for a line that has shown windows, and otherwise only for the channels.
func (d *Drawing) wantWatcher() error {
	if d.windows != nil && (d.Paths.HasWindows() || len(d.Config.Remotes) > 0) {
		return background.WantFor(background.ForRemotes, d.Paths, d.Config, d.Frame.Now)
	}
	return background.WantWatcher(d.Paths, d.Config, d.Frame.Now)
}

// noteTitle passes on the title of this window's conversation, which a host tells only to its status line.
func (d *Drawing) noteTitle() {
	title := d.host.Get("session_name").Str
	if title == "" || d.Paths.Window == 0 || !d.Paths.HasWindows() {
		return
	}
	if d.windows == nil {
		d.windows = new(roster.ReadSummary(d.Paths, roster.Now()))
	}
	title = roster.ShortTitle(title)
	for _, m := range d.windows.Members {
		if m.PID == d.Paths.Window && m.Title != title {
			roster.NoteTitle(d.Paths, m.PID, title)
		}
	}
}
