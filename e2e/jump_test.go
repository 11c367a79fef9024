//go:build unix

package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/tidwall/gjson"
)

// recipe returns the line of the manual's pages on jumping that starts with some text.
func recipe(start string) string {
	pages := string(must(os.ReadFile("../docs/terminals.md"))) + string(must(os.ReadFile("../docs/windows.md")))
	line := regexp.MustCompile("(?m)^" + regexp.QuoteMeta(start) + ".*").FindString(pages)
	if line == "" {
		panic("no line of those pages starts with " + start)
	}
	return line
}

// pane runs a tmux command that makes a pane, and returns the window in it, with the pane's id.
func (t terminal) pane(command ...string) (w window, id string) {
	t.Helper()
	pid, id, _ := strings.Cut(t.tmux(append(command, "-d", "-P", "-F", "#{pane_pid} #{pane_id}", "exec cat")...), " ")
	return t.windowOf(pid, "TMUX="+t.socket+",1,0", "TMUX_PANE="+id), id
}

// client attaches to a session from a pane of another server, where keys can be typed into it.
func (t terminal) client(keyboard terminal, name, session string) {
	t.Helper()
	before := t.clients()
	keyboard.open(name, "env", "TMUX=", "tmux", "-S", t.socket, "attach", "-t", session)
	t.becomes(func() string { return fmt.Sprint(t.clients() != before) }, "true")
}

func (t terminal) clients() string {
	return strings.Join(strings.Fields(t.tmux("list-clients", "-F", "#{session_name}:#{pane_id}")), " ")
}

// withKeyboard returns a server with the manual's key, whose socket has a comma, and another to run its clients in.
func (b box) withKeyboard() (server, keyboard terminal) {
	b.ok("install")
	server = b.terminalAt("a,b")
	server.open("here", "cat")
	b.write("tmux.conf", recipe("bind-key"))
	server.tmux("source-file", b.path("tmux.conf"))
	return server, b.terminal()
}

func TestJumpByATmuxKeyMovesThatClientAndSkipsItsWindow(t *testing.T) {
	term, keyboard := newBox(t).withKeyboard()
	term.open("there", "cat")
	first, firstPane := term.pane("new-window", "-t", "there:")
	second, secondPane := term.pane("new-window", "-t", "there:")
	first.says("Postgres or SQLite?")
	second.says("Tabs or spaces?")
	term.contains(term.ok("jump"), "attach -t "+firstPane)

	term.client(keyboard, "one", "here")
	term.client(keyboard, "two", "here")
	for _, pane := range []string{secondPane, firstPane, secondPane} {
		keyboard.keys("one", "C-b", "j")
		term.becomes(term.clients, "there:"+pane+" here:%0")
	}
}

func TestAKeyThatFindsNobodyLeavesThePaneReadyForTyping(t *testing.T) {
	term, keyboard := newBox(t).withKeyboard()
	term.tmux("bind-key", "j", "run-shell", "-b", "topicline jump")
	term.client(keyboard, "one", "here")
	keyboard.keys("one", "C-b", "j")
	term.becomes(func() string {
		return strconv.FormatBool(strings.Contains(term.tmux("show-messages"), "message: No window needs you."))
	}, "true")
	term.equal(term.tmux("display-message", "-p", "-t", "here", "#{pane_in_mode}"), "0")
}

func TestAKeyThatDismissesLeavesThePaneReadyForTyping(t *testing.T) {
	term, keyboard := newBox(t).withKeyboard()
	w, pane := term.pane("new-session", "-s", "there")
	w.says("Ready?")
	term.tmux("bind-key", "k", "run-shell", "-b", "topicline dismiss")
	term.client(keyboard, "one", "there")
	keyboard.keys("one", "C-b", "k")
	term.comesToHave(func() string { return term.tmux("show-messages") }, "message: Dismissed ")
	term.equal(term.tmux("display-message", "-p", "-t", pane, "#{pane_in_mode}"), "0")
}

func TestJumpInAPopupMovesThePopupsClient(t *testing.T) {
	term, keyboard := newBox(t).withKeyboard()
	w, pane := term.pane("new-session", "-s", "there")
	w.says("Ready?")
	term.tmux("bind-key", "p", "display-popup", "-E", "echo a popup; read line; topicline jump")
	term.client(keyboard, "one", "here")
	term.client(keyboard, "two", "here")
	keyboard.keys("one", "C-b", "p")
	keyboard.shows("one", "a popup")
	keyboard.keys("two", "typed")
	keyboard.shows("two", "typed")
	keyboard.keys("one", "Enter")
	term.becomes(term.clients, "there:"+pane+" here:%0")
}

func TestDismissInAPopupOrByAKeyTakesTheWindowBeneath(t *testing.T) {
	term, keyboard := newBox(t).withKeyboard()
	term.tmux("bind-key", "p", "display-popup", "-E", "topicline dismiss", ";", "bind-key", "k", "run-shell", "topicline dismiss >/dev/null")
	windows := map[string]window{}
	for _, key := range []string{"p", "k"} {
		windows[key], _ = term.pane("new-session", "-s", key)
		windows[key].says("Shall I take " + key + "?")
		term.client(keyboard, key, key)
	}
	asking := func() string { return gjson.Get(term.ok("fleet", "--json"), `members.#(reason=="question")#.pid`).Raw }
	keyboard.keys("p", "C-b", "p")
	term.becomes(asking, "["+windows["k"].pid+"]")
	keyboard.keys("k", "C-b", "k")
	term.becomes(asking, "[]")
}

func TestJumpFromAPaneOfAnotherServerChangesNothing(t *testing.T) {
	term, keyboard := newBox(t).withKeyboard()
	w, pane := term.pane("new-window")
	w.says("Done.")
	attached := term.command(term.path("bin/tmux"), "-S", term.socket, "attach")
	tty := must(pty.Start(attached))
	t.Cleanup(func() { tty.Close(); kill(attached) })
	term.becomes(term.clients, "here:%0")
	keyboard.open("shell", "sh")
	keyboard.keys("shell", "topicline jump", "Enter")
	keyboard.shows("shell", "To go there, run")
	term.equal(term.clients(), "here:%0")
	term.contains(term.ok("recap"), "Done.")

	term.equal(term.ok("jump"), "")
	term.equal(term.clients(), "here:"+pane)
}

func TestJumpRunsOnlyTheUsersOwnCommand(t *testing.T) {
	b := newBox(t)
	b.ok("install")
	w, _ := b.newWindow()
	w.says("Done.")
	b.script("hyprctl", `echo "$* $TOPICLINE_WINDOW_PID $TOPICLINE_WINDOW_REASON" >"$HOME/ran"`)
	config := "[jump]\n" + recipe("command =")
	b.write("project/.topicline.toml", config)
	b.contains(b.ok("jump"), "cannot switch to")
	b.contains(b.try("doctor").stdout, "belongs in the user's own config", "would print directions")
	b.equal(b.read("ran"), "")

	b.write("tl/config.toml", config)
	b.contains(b.try("doctor").stdout, "would run the command under [jump]")
	b.equal(b.ok("jump"), "")
	b.equal(b.read("ran"), "dispatch focuswindow pid:0 "+w.pid+" finished\n")
}

func TestDoctorSaysWhatJumpWouldDo(t *testing.T) {
	term := newBox(t).terminal()
	term.ok("install")
	term.open("shell", "sh", "-c", `topicline doctor >"$HOME/report"; cat`)
	term.comesToHave(func() string { return term.read("report") }, "it would select the pane in tmux")
}

// withDisplay returns the box with an X server of its own.
func (b box) withDisplay() box {
	_, display := b.with("PATH="+os.Getenv("PATH")).serve(1, b.optional("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset")
	return b.with("DISPLAY=:" + display[0])
}

func TestJumpReachesATmuxPaneInAKittyTab(t *testing.T) {
	b := newBox(t).withDisplay()
	b.script("kitty", "exec "+b.optional("kitty")+` "$@"`)
	b.ok("install")
	term := b.terminal()
	term.open("here", "cat")
	w, pane := term.pane("new-window")
	b.write("kitty.conf", recipe("allow_remote_control")+"\n"+strings.Replace(recipe("listen_on"), "/tmp", b.home, 1))
	server := b.command(b.path("bin/kitty"), "--config", b.path("kitty.conf"), "tmux", "-S", term.socket, "attach")
	b.startServer(server)
	kitty := func(args ...string) string {
		socket := fmt.Sprint("--to=unix:", b.path("kitty-"), server.Process.Pid)
		return b.exec(nil, b.path("bin/kitty"), append([]string{"@", socket}, args...)...).stdout
	}
	term.becomes(term.clients, "here:%0")
	kitty("launch", "--type", "tab", "cat")
	active := func() string {
		tabs := gjson.Get(kitty("ls"), "0.tabs")
		return tabs.Get("#(is_active_tab==true).windows.0.id").Raw + tabs.Get("#(is_active==true).windows.0.id").Raw
	}
	b.comesToHave(active, "2")
	w.says("Ready?")
	b.equal(b.ok("jump"), "")
	b.comesToHave(active, "1")
	b.equal(term.clients(), "here:"+pane)
}
