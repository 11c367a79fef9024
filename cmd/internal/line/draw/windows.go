package draw

import (
	"time"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/line/segment"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
)

// AddWindows puts the windows into the frame. Only a user's formatter reads them there, so other lines do not pay for that.
func (d *Drawing) AddWindows() {
	in := d.input()
	d.Frame.Windows = segment.Windows(in)
	d.windows = in.Windows
}

// wantWatcher keeps the watcher running for a line that has shown windows, and otherwise only for the channels.
func (d *Drawing) wantWatcher() error {
	hasWindows := d.Paths.HasWindows() || len(d.Config.Remotes) > 0
	// After an upgrade, a server of the earlier release would go on watching by facts that no hook renews. Its lease shows that it does.
	isWatched := func() bool { return files.Age(d.Paths.WatcherLease(), d.Frame.Now) < 10*time.Second }
	if hasWindows && (d.windows != nil || isWatched()) {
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
	for _, w := range d.windows.Windows {
		if w.PID == d.Paths.Window && w.Title != title {
			roster.NoteTitle(d.Paths, w.PID, title)
		}
	}
}
