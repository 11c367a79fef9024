package terminal

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/topicline/topicline/internal/proc"
)

func showScreen(t *trip, s seat) error {
	session, window := s.env["STY"], s.env["WINDOW"]
	if !strings.HasPrefix(session, strconv.Itoa(s.owner())+".") {
		return errElsewhere
	}
	if !isNumber(window) {
		return errOddPlace
	}
	t.offer("screen", "-x", session, "-p", window)
	// The exit status of -ls is no sign of anything.
	if list, err := t.run(s.only("SCREENDIR"), "screen", "-ls", session); list == "" {
		return cmp.Or(err, errDetached)
	} else if !strings.Contains(list, "Attached)") && !strings.Contains(list, " attached)") {
		return errDetached
	}
	if _, err := t.run(s.only("SCREENDIR"), "screen", "-S", session, "-X", "select", window); err != nil {
		return err
	}
	return t.showOnlyClient(s)
}

func checkZellij(_ *survey, s seat) error {
	if !isNumber(s.env["ZELLIJ_PANE_ID"]) || strings.HasPrefix(s.env["ZELLIJ_SESSION_NAME"], "-") {
		return errOddPlace
	}
	return nil
}

func showZellij(t *trip, s seat) error {
	if err := checkZellij(t.survey, s); err != nil {
		return err
	}
	session, pane := s.env["ZELLIJ_SESSION_NAME"], s.env["ZELLIJ_PANE_ID"]
	t.offer("zellij", "attach", session)
	act := func(action ...string) (string, error) {
		return t.run(s.only("ZELLIJ_SOCKET_DIR"), "zellij", append([]string{"--session", session, "action"}, action...)...)
	}
	// The list has a heading, and then a line for each client, with the pane that it shows.
	clients, err := act("list-clients")
	switch {
	case err != nil:
		return err
	case strings.HasPrefix(clients, "CLIENT_ID") && !strings.Contains(clients, "\n"):
		return errDetached
	case !slices.Contains(strings.Fields(clients), "terminal_"+pane):
		if _, err := act("focus-pane-id", pane); err != nil {
			return errors.New("it takes Zellij 0.44.1 or later: " + err.Error())
		}
	}
	return t.showOnlyClient(s)
}

// onlyClient finds the client of the multiplexer that holds a seat, or returns zero. Clients run the same program as
// the server, so it can be told if only one such process has a terminal.
func onlyClient(s seat) int {
	program := proc.Program(s.owner())
	clients := slices.DeleteFunc(proc.All(), func(p proc.Process) bool { return p.TTY == 0 || proc.Program(p.PID) != program })
	if len(clients) != 1 {
		return 0
	}
	return clients[0].PID
}
