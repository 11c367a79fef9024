//go:build linux

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// desktop starts a screen, a session bus and dunst. It returns the box with their addresses, and a function that runs dunstctl.
func (b box) desktop() (box, func(args ...string) string) {
	system := b.with("PATH=" + os.Getenv("PATH"))
	_, display := system.serve(1, b.optional("Xvfb"), "-displayfd", "1", "-nolisten", "tcp")
	b.write("bus.conf", `<busconfig><listen>unix:path=`+b.path("bus")+`</listen><policy context="default">`+
		`<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`)
	_, address := system.serve(1, b.optional("dbus-daemon"), "--config-file="+b.path("bus.conf"), "--print-address")
	variables := []string{"DISPLAY=:" + display[0], "DBUS_SESSION_BUS_ADDRESS=" + address[0]}
	system = system.with(variables...)
	b.write("dunstrc", "[urgency_normal]\ntimeout = 0\n")
	b.startServer(system.command(b.optional("dunst"), "-config", b.path("dunstrc")))
	dunstctl := func(args ...string) string { return system.exec(nil, b.optional("dunstctl"), args...).stdout }
	b.becomes(func() string { return dunstctl("count", "displayed") }, "0")
	return b.with(variables...), dunstctl
}

func TestANotificationLeadsToItsWindowAndGoesOnceThatIsAnswered(t *testing.T) {
	b, dunstctl := newBox(t).desktop()
	term := b.terminal()
	term.ok("install")
	term.write("tl/config.toml", "[fleet]\nalert_after = '1s'\n[channels.desktop]\nforward = ['waiting', 'finished']\nquote = true")
	term.open("here", "cat")
	pid, pane, _ := strings.Cut(term.tmux("new-window", "-d", "-P", "-F", "#{pane_pid} #{pane_id}", "-t", "here:", "cat"), " ")
	w := term.windowOf(pid, "TMUX="+term.socket+",1,0", "TMUX_PANE="+pane)
	term.open("outer", "env", "TMUX=", "tmux", "-S", term.socket, "attach", "-t", "here")
	shownPane := func() string { return term.tmux("list-clients", "-F", "#{pane_id}") }
	term.becomes(shownPane, "%0")
	term.connect()
	onShow := func() string { return dunstctl("count", "displayed") }

	w.says("Postgres or SQLite?")
	term.becomes(onShow, "1")
	w.tell("UserPromptSubmit", "")
	term.becomes(onShow, "0")
	past := gjson.Get(dunstctl("history"), "data.0.0")
	term.equal(past.Get("summary.data").Str, "project has a question")
	term.contains(past.Get("body.data").Str, "Postgres or SQLite?")

	w.says("It is done.")
	term.becomes(onShow, "1")
	dunstctl("action", "0")
	term.becomes(shownPane, pane)
	term.becomes(onShow, "0")
	term.equal(term.ok("jump"), "No window needs you.")
}

func TestInstallSetsUpNotificationsAndShowsOne(t *testing.T) {
	b, dunstctl := newBox(t).desktop()
	b.contains(b.ok("install", "--notify"), "A test notification was sent to your desktop")
	b.becomes(func() string { return dunstctl("count", "displayed") }, "1")
	b.ok("publish", "ci", "broken", "--level", "error")
	b.becomes(func() string { return dunstctl("count", "displayed") }, "2")
	b.contains(b.ok("install", "--notify"), "Nothing to change", "A test notification")
}
