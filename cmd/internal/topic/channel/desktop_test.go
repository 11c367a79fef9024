//go:build linux

package channel

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

// A server is the desktop's side of the bus.
type server chan string

func (server) GetCapabilities() ([]string, *dbus.Error) { return []string{"body-markup"}, nil }

func (n server) Notify(
	app string,
	_ uint32,
	_, title, body string,
	_ []string,
	hints map[string]dbus.Variant,
	_ int32,
) (uint32, *dbus.Error) {
	n <- fmt.Sprint(app, "|", title, "|", body, "|", hints["urgency"].Value())
	return 1, nil
}

func TestADesktopNotificationOnAPrivateBus(t *testing.T) {
	dir := t.TempDir()
	test.Write(dir+"/bus.conf", `<busconfig><listen>unix:path=`+dir+`/bus</listen><policy context="default">`+
		`<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`)
	daemon := exec.CommandContext(t.Context(), test.Optional(t, "dbus-daemon"), "--config-file="+dir+"/bus.conf", "--print-address")
	out := test.Must(daemon.StdoutPipe())
	test.Check(daemon.Start())
	t.Cleanup(func() { _ = daemon.Wait() })
	desktop, event := config.Channel{Type: config.Desktop}, Event{Topic: "ci", Status: status.Status{Value: "<b>a & b</b>", Level: core.Error}}

	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+dir+"/none")
	test.Has(t, Try(t.Context(), desktop, "", event), "there is no session bus")
	address := strings.TrimSpace(test.Must(bufio.NewReader(out).ReadString('\n')))
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", address)
	test.Has(t, Try(t.Context(), desktop, "", event), "no program on the session bus shows notifications")

	conn, shown := test.Must(dbus.Connect(address)), make(server, 1)
	defer func() { _ = conn.Close() }()
	test.Check(conn.Export(shown, "/org/freedesktop/Notifications", "org.freedesktop.Notifications"))
	test.Must(conn.RequestName("org.freedesktop.Notifications", 0))
	test.Equal(t, "the outcome", test.Must(Post(t.Context(), "desktop", desktop, event)), "sent to desktop")
	test.Equal(t, "the notification", <-shown, "topicline|[error] ci|&lt;b&gt;a &amp; b&lt;/b&gt;|2")
}

func TestMacOSAndWindowsGetTheTextAsDataOnly(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	e := Event{Heading: `-e "x" has a question`, Need: "0123456789abcdef-1", Status: status.Status{Value: "$(boom)"}}
	args := notifier(t.Context(), "darwin", e).Args
	test.Equal(t, "the end of osascript's arguments", args[len(args)-3:], []string{"--", e.Heading, e.Value})
	windows := notifier(t.Context(), "windows", e)
	test.Equal(t, "PowerShell's script", windows.Args[3], balloon)
	test.Equal(t, "its variables", windows.Env[len(windows.Env)-2:], []string{"TOPICLINE_TITLE=" + e.Heading, "TOPICLINE_BODY=$(boom)"})
}

func TestANotificationIsCalledSentOnlyWhereTheSystemConfirmsIt(t *testing.T) {
	for system, want := range map[string]bool{"linux": true, "darwin": false, "windows": false} {
		test.Equal(t, "whether it is called sent on "+system, desktopOutcome(system, "desktop") == "sent to desktop", want)
	}
}

func TestOnlyAClickOnOurNotificationGoesToItsWindow(t *testing.T) {
	for name, c := range map[string]struct {
		signal string
		body   []any
		want   []string
	}{
		"a click":           {"ActionInvoked", []any{uint32(2), "default"}, []string{"web-1"}},
		"another program's": {"ActionInvoked", []any{uint32(3), "default"}, nil},
		"no id":             {"ActionInvoked", nil, nil},
		"a dismissal":       {"NotificationClosed", []any{uint32(2), uint32(2)}, nil},
	} {
		var clicked []string
		d := Desktop{Clicked: func(need string) { clicked = append(clicked, need) }, shown: map[string]uint32{"api-1": 1, "web-1": 2}}
		signals := make(chan *dbus.Signal, 1)
		signals <- &dbus.Signal{Name: busService + "." + c.signal, Body: c.body}
		close(signals)
		d.listen(signals)
		test.Equal(t, name, clicked, c.want)
	}
}

func TestANeedThatIsOverIsWithdrawnAndNotShownAgain(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+t.TempDir()+"/none")
	d := Desktop{shown: map[string]uint32{"over": 1, "open": 2}}
	isTried := func(need string) bool { return d.Show(t.Context(), Event{Need: need}) != nil } // With no bus, each try fails.
	d.Keep(map[string]bool{"open": true})
	test.Equal(t, "what stays on show", d.shown, map[string]uint32{"open": 2})
	for need, want := range map[string]bool{"over": false, "open": true, "": true} {
		test.Equal(t, "whether it tries to show the need "+need, isTried(need), want)
	}
	d.ForgetNeeds()
	test.Equal(t, "whether it tries while the needs are unknown", isTried("over"), true)
}

func TestOnMacOSAClickRunsAJump(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for _, name := range []string{terminalNotifier, "topicline"} {
		test.Check(os.WriteFile(dir+"/"+name, nil, 0o755))
	}
	args := notifier(t.Context(), "darwin", Event{Need: "abc-1"}).Args
	test.Has(t, strings.Join(args, " "), terminalNotifier, "-group abc-1 -execute", "jump abc")
	test.Equal(t, "the program for an event without a window", notifier(t.Context(), "darwin", Event{}).Args[0], "osascript")
}
