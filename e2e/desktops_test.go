//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

var withDesktops = flag.Bool("terminals", false, "run the tests that need screen, GNOME Terminal, Konsole, X11 and sway")

// A desk is a box in which terminals start, with all of the system's programs on its PATH but a real `claude`.
type desk struct{ box }

func newDesk(t *testing.T, programs ...string) desk {
	if !*withDesktops {
		t.Skip("make terminals runs this")
	}
	b := newSerialBox(t).with("TERM=xterm", "SHELL=/bin/sh")
	for _, program := range programs {
		b.script(program, "exec "+must(exec.LookPath(program))+` "$@"`)
	}
	return deskIn(b)
}

func deskIn(b box) desk {
	b.ok("install")
	// An agent is a program that asks a question through the real hook, with the variables that its terminal has given it.
	b.script("hook", gjson.Get(b.read(settingsFile), "hooks.Stop.@reverse.0.hooks.0.command").Str)
	b.script("agent", `printf '\033]0;%s\007' "$1"
		echo '{"hook_event_name":"Stop","session_id":"'$1'","last_assistant_message":"Ready?"}' | CLAUDE_PID=$$ hook
		echo $$ >"$HOME/$1.pid"
		exec cat >"$HOME/$1.typed"`)
	return desk{b}
}

func (d desk) start(program string, args ...string) {
	d.startServer(d.command(d.path("bin/"+program), args...))
}

func (d desk) output(program string, args ...string) string {
	return d.exec(nil, d.path("bin/"+program), args...).stdout
}

// await waits for agents to have started.
func (d desk) await(names ...string) {
	d.Helper()
	for _, name := range names {
		d.comesToHave(func() string { return d.read(name + ".pid") }, "\n")
	}
}

// visits jumps to each agent from outside its terminal, and proves it by typing a line that must reach that agent.
func (d desk) visits(typeLine func(string), names ...string) {
	d.Helper()
	for i, name := range names {
		d.equal(d.ok("jump", strings.TrimSpace(d.read(name+".pid"))), "")
		line := fmt.Sprint("visit", i)
		d.comesToHave(func() string { typeLine(line); return d.read(name + ".typed") }, line)
	}
}

// withX11 returns the desk with a window manager, and a session bus that starts no services.
func (d desk) withX11() desk {
	d.write("bus.conf", `<busconfig><type>session</type><listen>unix:dir=`+d.home+`</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`)
	_, address := d.serve(1, d.optional("dbus-daemon"), "--config-file", d.path("bus.conf"), "--print-address")
	d.box = d.withDisplay().with("DBUS_SESSION_BUS_ADDRESS="+address[0], "NO_AT_BRIDGE=1", "XDG_RUNTIME_DIR="+d.home)
	d.start("openbox")
	d.becomes(func() string { return d.output("xdotool", "get_desktop") }, "0")
	return d
}

func (d desk) typeInX11(line string) { d.output("xdotool", "type", line+"\n") }

func TestTerminalXterm(t *testing.T) {
	d := newDesk(t, "openbox", "xdotool", "xterm").withX11()
	d.start("xterm", "-e", "agent", "a")
	d.start("xterm", "-e", "agent", "b")
	// Without its variable, a window is found by the terminal's process.
	d.start("xterm", "-e", "env", "-u", "WINDOWID", "agent", "c")
	d.await("a", "b", "c")
	d.visits(d.typeInX11, "a", "b", "c", "a")
}

func TestTerminalKittyTellsWhichTabIsWatched(t *testing.T) {
	d := newDesk(t, "openbox", "xdotool", "xterm", "kitty").withX11()
	d.write("session", "launch agent a\nnew_tab\nlaunch agent b\n")
	d.start("kitty", "-o", "allow_remote_control=socket-only", "--listen-on", "unix:"+d.path("kitty"), "--session", d.path("session"))
	d.await("a", "b")
	seen := func() string {
		d.ok("render", "--segments", "agents") // This keeps the watcher running.
		return gjson.Get(d.ok("fleet", "--json"), "members.#(seen==true)#.pid").Raw
	}
	first := strings.TrimSpace(d.read("a.pid"))
	d.becomes(seen, "["+first+"]")

	d.start("xterm", "-e", "agent", "c")
	d.await("c")
	d.comesToHave(func() string { d.typeInX11("in front"); return d.read("c.typed") }, "in front")
	d.windowOf(first, "KITTY_WINDOW_ID=1", "KITTY_LISTEN_ON=unix:"+d.path("kitty")).says("And now?")
	for range 4 {
		time.Sleep(time.Second)
		d.equal(seen(), "[]")
	}
	d.visits(d.typeInX11, "b", "a")
}

func TestTerminalScreen(t *testing.T) {
	d := newDesk(t, "openbox", "xdotool", "xterm", "screen").withX11()
	check(os.Mkdir(d.path("screens"), 0o700))
	d.box = d.with("SCREENDIR=" + d.path("screens"))
	d.write(".screenrc", "startup_message off\nscreen agent a\nscreen agent b\n")
	d.start("screen", "-D", "-m", "-S", "work")
	d.await("a", "b")
	directions := strings.Split(d.ok("jump", strings.TrimSpace(d.read("a.pid"))), "\n")
	d.contains(directions[0], "To go there, run:")
	d.start("xterm", "-e", "sh", "-c", directions[1])
	d.comesToHave(func() string { d.typeInX11("attached"); return d.read("a.typed") }, "attached")
	d.start("xterm", "-e", "agent", "c")
	d.await("c")
	d.visits(d.typeInX11, "b", "c", "a", "b")
}

func TestTerminalGNOME(t *testing.T) {
	d := newDesk(t, "openbox", "xdotool", "gnome-terminal", "gdbus").withX11()
	d.box = d.with("GSETTINGS_BACKEND=keyfile")
	d.script("gsettings", "exec "+d.optional("gsettings")+` "$@"`)
	d.succeeded(d.exec(nil, "/bin/sh", "-c", recipe("gsettings")))
	d.startServer(d.command("/usr/libexec/gnome-terminal-server"))
	d.output("gdbus", "wait", "--session", "org.gnome.Terminal")
	d.output("gnome-terminal", "--window", "-e", "agent a", "--tab", "-e", "agent b", "--window", "-e", "agent c")
	d.await("a", "b", "c")
	d.visits(d.typeInX11, "a", "b", "c", "a")
}

func TestTerminalKonsole(t *testing.T) {
	d := newDesk(t, "openbox", "xdotool", "konsole").withX11()
	d.write("tabs", "command: agent a\ncommand: agent b\n")
	d.start("konsole", "--tabs-from-file", d.path("tabs"))
	d.start("konsole", "-e", "agent", "c")
	d.await("a", "b", "c")
	d.visits(d.typeInX11, "a", "b", "c", "a")
}

func TestTerminalSway(t *testing.T) {
	d := newDesk(t, "sway", "swaymsg", "foot")
	d.box = d.with("XDG_RUNTIME_DIR="+d.home, "SWAYSOCK="+d.path("sway"), "WLR_BACKENDS=headless", "WLR_RENDERER=pixman")
	if os.Getuid() == 0 {
		d.user = &syscall.Credential{Uid: 65534, Gid: 65534} // sway refuses to run as root.
		check(exec.Command("chown", "-R", "65534:65534", d.home).Run())
	}
	d.write("sway.conf", "xwayland disable\nswaybg_command -\nexec foot agent a\nexec foot agent b\n")
	d.start("sway", "--config", d.path("sway.conf"))
	d.await("a", "b")
	tree := func() string { return d.output("swaymsg", "--raw", "--type", "get_tree") }
	d.comesToHave(tree, `"name": "a"`)
	d.comesToHave(tree, `"name": "b"`)
	d.output("swaymsg", "[title=^b$] move workspace 2")
	for _, name := range []string{"b", "a"} {
		d.equal(d.ok("jump", strings.TrimSpace(d.read(name+".pid"))), "")
		d.equal(gjson.Get(tree(), "@dig:nodes|@flatten|#(focused==true).name").Str, name)
	}
}
