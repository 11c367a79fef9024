//go:build unix

package e2e

import (
	"os/exec"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A terminal is a tmux server of the box's own.
type terminal struct {
	box
	socket string
}

func (b box) terminal() terminal { return b.terminalAt("tmux") }

func (b box) terminalAt(socket string) terminal {
	t := terminal{b.with("TERM=xterm-256color", "SHELL=/bin/sh"), b.path(socket)}
	b.script("tmux", "exec "+b.optional("tmux")+` -u "$@"`)
	b.Cleanup(func() { _ = exec.Command("tmux", "-S", t.socket, "kill-server").Run() })
	return t
}

func (t terminal) tmux(args ...string) string {
	t.Helper()
	return t.succeeded(t.exec(nil, t.path("bin/tmux"), append([]string{"-S", t.socket}, args...)...))
}

// open runs a command in a session of that name, and returns its process id.
func (t terminal) open(name string, command ...string) string {
	t.Helper()
	return t.tmux(
		append([]string{"new-session", "-d", "-P", "-F", "#{pane_pid}", "-s", name, "-x", "120", "-y", "40", "-c", t.dir}, command...)...)
}

func (t terminal) screen(name string) string { return t.tmux("capture-pane", "-p", "-t", name) }

func (t terminal) keys(name string, keys ...string) {
	t.tmux(append([]string{"send-keys", "-t", name}, keys...)...)
}

// enter types a line, and waits for it to show, because a host takes an Enter that comes with it for part of a paste.
func (t terminal) enter(name, line string) {
	t.Helper()
	t.keys(name, "-l", line)
	t.shows(name, line)
	time.Sleep(500 * time.Millisecond)
	t.keys(name, "Enter")
}

// shows waits until a session's screen has a text.
func (t terminal) shows(name, text string) {
	t.Helper()
	t.comesToHave(func() string { return t.screen(name) }, text)
}

// comesToHave waits for get to return something that has a part.
func (b box) comesToHave(get func() string, part string) {
	b.Helper()
	b.becomes(func() string {
		if got := get(); !strings.Contains(got, part) {
			return got
		}
		return part
	}, part)
}

// members gives the reason and the words of each member of the fleet.
func (b box) members() string {
	return gjson.Get(b.try("fleet", "--json").stdout, "members.#.[source,reason,said]").Raw
}
