package terminal

import (
	"slices"
	"strconv"
	"strings"
)

// A tmuxServer is what one server has said of itself.
type tmuxServer struct {
	socket string
	pid    int
	// panes has a pane once for each session that its window is in.
	panes   []tmuxPane
	clients []tmuxClient
	err     error
}

type tmuxPane struct {
	id, window, session, tty string
	// tab is the window's name, if a person gave it.
	tab string
}

type tmuxClient struct {
	name, session, pane string
	pid, activity       int
	flags               []string
}

func (c tmuxClient) has(flag string) bool { return slices.Contains(c.flags, flag) }

// tmuxAddress reads $TMUX, which has the socket, the server's process and the session's number. The socket may have commas too.
func tmuxAddress(variable string) (socket, pid, session string) {
	fields := strings.Split(variable, ",")
	if len(fields) < 3 {
		return variable, "", ""
	}
	return strings.Join(fields[:len(fields)-2], ","), fields[len(fields)-2], "$" + fields[len(fields)-1]
}

func tmuxQuestion() []string {
	const (
		pane   = "pane #{pid} #{pane_id} #{window_id} #{session_id} #{pane_tty} #{?automatic-rename,,#{window_name}}"
		client = "client #{client_pid} #{client_activity} #{session_id} #{pane_id} #{client_flags} #{client_name}"
	)
	return []string{"list-panes", "-a", "-F", pane, ";", "list-clients", "-F", client}
}

// tmux asks the server that a seat's variables name.
func (v *survey) tmux(s seat) *tmuxServer {
	socket, _, _ := tmuxAddress(s.env["TMUX"])
	if v.tmuxes[socket] != nil {
		return v.tmuxes[socket]
	}
	server := &tmuxServer{socket: socket}
	var answer string
	if v.lookout != nil {
		answer = v.lookout.tmuxAnswer(v.ctx, socket)
	} else {
		answer, server.err = v.tell(server, tmuxQuestion()...)
	}
	server.read(answer)
	v.tmuxes[socket] = server
	return server
}

func (v *survey) tell(server *tmuxServer, command ...string) (string, error) {
	return v.run(nil, "tmux", tmuxArguments(server.socket, command...)...)
}

// tmuxArguments has -u, without which tmux replaces what is not ASCII in a name unless the locale has UTF-8.
func tmuxArguments(socket string, command ...string) []string {
	return append([]string{"-u", "-S", socket}, command...)
}

func (server *tmuxServer) read(answer string) {
	for line := range strings.SplitSeq(answer, "\n") {
		var f [7]string
		copy(f[:], strings.SplitN(line, " ", len(f)))
		pid, _ := strconv.Atoi(f[1])
		switch f[0] {
		case "pane":
			server.pid = pid
			server.panes = append(server.panes, tmuxPane{id: f[2], window: f[3], session: f[4], tty: f[5], tab: f[6]})
		case "client":
			activity, _ := strconv.Atoi(f[2])
			client := tmuxClient{pid: pid, activity: activity, session: f[3], pane: f[4], flags: strings.Split(f[5], ","), name: f[6]}
			if !client.has("suspended") {
				server.clients = append(server.clients, client)
			}
		}
	}
	slices.SortStableFunc(server.clients, func(a, b tmuxClient) int { return b.activity - a.activity })
}

// panesOf returns a seat's pane, once for each session that has it.
func (server *tmuxServer) panesOf(s seat) (panes []tmuxPane) {
	tty := s.tty()
	for _, pane := range server.panes {
		if tty != "" && pane.tty == tty {
			panes = append(panes, pane)
		}
	}
	return panes
}
