package terminal

import (
	"slices"
)

// ownTmuxClient returns the client of a server in which the person ran this command: in a pane, by a key or in a popup.
func (v *survey) ownTmuxClient(own seat, server *tmuxServer) (client tmuxClient, found bool) {
	socket, _, session := tmuxAddress(own.env["TMUX"])
	panes := server.panesOf(own)
	switch {
	case socket != server.socket:
		return client, false
	case len(panes) > 0:
		// The command was typed in a client that shows its pane, unless that has moved on since.
		if client, found = v.latestClient(server, func(c tmuxClient) bool { return c.pane == panes[0].id }); found {
			return client, true
		}
		return v.latestClient(server, func(c tmuxClient) bool { return isInSessionOf(c, panes) })
	case !server.hasBound(own):
		return client, false
	case own.TTY != 0 && len(server.clients) > 1:
		if client, found = v.clientWithPopup(server, session); found {
			return client, true
		}
	}
	return v.latestClient(server, func(c tmuxClient) bool { return c.session == session })
}

// hasBound reports whether the server runs a seat for a key, which has no terminal, or in a popup, whose terminal is no pane's.
func (server *tmuxServer) hasBound(s seat) bool {
	if s.TTY == 0 {
		return s.descendsFrom(server.pid)
	}
	return server.pid != 0 && s.owner() == server.pid && len(server.panesOf(s)) == 0
}

// isInTmux reports whether the person ran this command in some tmux, and has not merely inherited its variables.
func (v *survey) isInTmux(own seat) bool {
	return own.env["TMUX"] != "" && (len(v.tmux(own).panesOf(own)) > 0 || v.tmux(own).hasBound(own))
}

func isInSessionOf(c tmuxClient, panes []tmuxPane) bool {
	return slices.ContainsFunc(panes, func(pane tmuxPane) bool { return pane.session == c.session })
}

// latestClient returns the client that fits and had the last key.
func (v *survey) latestClient(server *tmuxServer, fits func(tmuxClient) bool) (client tmuxClient, found bool) {
	fitting := slices.DeleteFunc(slices.Clone(server.clients), func(c tmuxClient) bool { return !fits(c) })
	if len(fitting) == 0 {
		return client, false
	}
	if len(fitting) > 1 && fitting[0].activity == fitting[1].activity {
		// tmux prints the time in whole seconds, but goes by the exact time when it picks a client itself.
		name, _ := v.tell(server, "display-message", "-p", "-t", fitting[0].session+":", "#{client_name}")
		if i := slices.IndexFunc(fitting, func(c tmuxClient) bool { return c.name == name }); i >= 0 {
			return fitting[i], true
		}
	}
	return fitting[0], true
}

// clientWithPopup finds the client that has a popup open, first among those of a session. tmux has no format for that, and keys
// in a popup do not count as activity. But a client has room for one popup, so a second one's command runs only in the others.
func (v *survey) clientWithPopup(server *tmuxServer, session string) (client tmuxClient, found bool) {
	for _, isInSession := range []bool{true, false} {
		for _, c := range server.clients {
			if (c.session == session) != isInSession || c.has("control-mode") {
				continue
			}
			if _, err := v.tell(server, "display-popup", "-c", c.name, "-E", "-w", "3", "-h", "3", "exit 1"); err == nil {
				return c, true
			}
		}
	}
	return client, false
}

// paneUnderBinding returns the terminal of the pane that the person is in, if this command was started by a tmux key or in a popup.
func (v *survey) paneUnderBinding(own seat) (tty string, isBinding bool) {
	if own.env["TMUX"] == "" {
		return "", false
	}
	server := v.tmux(own)
	if !server.hasBound(own) {
		return "", false
	}
	client, _ := v.ownTmuxClient(own, server)
	if i := slices.IndexFunc(server.panes, func(pane tmuxPane) bool { return pane.id == client.pane }); i >= 0 {
		tty = server.panes[i].tty
	}
	return tty, true
}
