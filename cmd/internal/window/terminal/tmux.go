package terminal

import (
	"errors"
	"slices"
)

func showTmux(t *trip, s seat) error {
	if err := checkTmux(t.survey, s); err != nil {
		return err
	}
	server := t.tmux(s)
	panes := server.panesOf(s)
	t.offer("tmux", "-S", server.socket, "attach", "-t", panes[0].id)
	own := ownSeat()
	if client, isInside := t.ownTmuxClient(own, server); isInside {
		return t.switchClient(server, client, panes)
	}
	client, found := t.nearestClient(server, panes)
	if !found {
		if len(server.clients) == 0 {
			_, _ = t.tell(server, "select-window", "-t", panes[0].id, ";", "select-pane", "-t", panes[0].id)
		}
		return errDetached
	}
	if err := t.showClient(s, client.pid); errors.Is(err, errUnknown) {
		// From inside another server, this would change a screen that the person is not looking at.
		if socket, _, _ := tmuxAddress(own.env["TMUX"]); socket != server.socket && t.isInTmux(own) {
			return errDetached
		}
	} else if err != nil {
		// The pane is then ready for a person who follows the directions.
		return errors.Join(err, t.switchClient(server, client, panes))
	}
	return t.switchClient(server, client, panes)
}

// nearestClient picks the client that has the least to change in order to show a pane.
func (v *survey) nearestClient(server *tmuxServer, panes []tmuxPane) (client tmuxClient, found bool) {
	for _, isNear := range []func(tmuxClient) bool{
		func(c tmuxClient) bool { return c.pane == panes[0].id },
		func(c tmuxClient) bool { return isInSessionOf(c, panes) },
		func(c tmuxClient) bool { return !c.has("control-mode") },
	} {
		if client, found = v.latestClient(server, func(c tmuxClient) bool { return isNear(c) && !c.has("read-only") }); found {
			break
		}
	}
	return client, found
}

// switchClient shows a pane in one client. Where several sessions have the pane, as in a group, it takes the client's own,
// or else one that nobody is attached to, because a session's clients all show the same window.
func (v *survey) switchClient(server *tmuxServer, client tmuxClient, panes []tmuxPane) error {
	i := slices.IndexFunc(panes, func(pane tmuxPane) bool { return pane.session == client.session })
	if i < 0 {
		i = slices.IndexFunc(panes, func(pane tmuxPane) bool {
			return !slices.ContainsFunc(server.clients, func(c tmuxClient) bool { return c.session == pane.session })
		})
	}
	pane := panes[max(i, 0)]
	_, err := v.tell(server, "switch-client", "-c", client.name, "-t", pane.session+":"+pane.window+"."+pane.id)
	return err
}

func lookTmux(v *survey, s seat) (sight Sight, isKnown bool) {
	server := v.tmux(s)
	panes := server.panesOf(s)
	if len(panes) == 0 {
		return sight, false
	}
	sight.Tab = panes[0].tab
	sight.Watched = slices.ContainsFunc(server.clients, func(c tmuxClient) bool {
		showsPane := c.pane == panes[0].id && !c.has("control-mode")
		return showsPane && c.has("focused") && !v.isClientHidden(s, c.pid)
	})
	return sight, true
}

func checkTmux(v *survey, s seat) error {
	server := v.tmux(s)
	if server.err == nil && len(server.panesOf(s)) == 0 {
		return errElsewhere
	}
	return server.err
}
