package roster

import (
	"os"
	"testing"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/test"
)

func TestWhichWindowARunBelongsTo(t *testing.T) {
	ancestors := proc.Ancestors(proc.Parent())
	if len(ancestors) < 2 {
		t.Skip("This process has no grandparent.")
	}
	parent, grandparent, stranger := ancestors[0].PID, ancestors[1].PID, os.Getpid()
	for name, c := range map[string]struct {
		// named is in Claude Code's variable, and heard is the process of the one window in the roster.
		named, heard  int
		isSession     bool
		session       string
		own, ofServer int
	}{
		"the parent is named":              {named: parent, heard: grandparent, own: parent, ofServer: parent},
		"a nearer window than the named":   {named: grandparent, heard: parent, own: parent, ofServer: parent},
		"a named window that is not heard": {named: grandparent, heard: stranger, own: grandparent, ofServer: grandparent},
		"a named window that is elsewhere": {named: stranger, heard: grandparent, own: stranger, ofServer: grandparent},
		"a window further up":              {heard: grandparent, own: grandparent, ofServer: grandparent},
		"no window above":                  {heard: stranger, ofServer: Starter()},
		"a session": {
			heard: parent, isSession: true, session: "s", own: paths.SessionWindow(parent, "s"), ofServer: parent,
		},
		"a session that is not named": {heard: parent, isSession: true, own: parent, ofServer: parent},
		"an inherited session":        {heard: parent, session: "s", own: parent, ofServer: parent},
	} {
		t.Setenv("CODEX_SESSION_ID", c.session)
		p := testhome.New(t, "")
		p.Window = c.named
		test.Must(Update(p, func(r *Roster) {
			rec := r.Record("host", "1", c.heard)
			rec.IsSession = c.isSession
			rec.Add(Event{Kind: Prompt, At: Now()})
		}))
		test.Equal(t, name, Own(p), c.own)
		test.Equal(t, name+", for a server", Host(p), c.ofServer)
	}
}
