package channel

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"github.com/topicline/topicline/core"
)

// notify raises a system notification. The text reaches the system as arguments or variables, and never as code.
func notify(ctx context.Context, e Event) error {
	ctx, cancel := context.WithTimeout(ctx, totalTime)
	defer cancel()
	title, body := strings.TrimSuffix(e.heading(), ": "), e.body()
	var cmd *exec.Cmd
	switch runtime.GOOS {
	case "darwin":
		const show = "display notification (item 2 of argv) with title (item 1 of argv)"
		cmd = exec.CommandContext(ctx, "osascript", "-e", "on run argv", "-e", show, "-e", "end run", title, body)
	case "windows":
		cmd = exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", balloon)
		cmd.Env = append(os.Environ(), "TOPICLINE_TITLE="+title, "TOPICLINE_BODY="+body)
	default:
		return notifyBus(ctx, title, body, e.Level)
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s failed (%w) %.200s", cmd.Args[0], err, out)
	}
	return nil
}

const balloon = `Add-Type -AssemblyName System.Windows.Forms; $n = New-Object System.Windows.Forms.NotifyIcon; ` +
	`$n.Icon = [System.Drawing.SystemIcons]::Information; $n.Visible = $true; ` +
	`$n.ShowBalloonTip(5000, $env:TOPICLINE_TITLE, $env:TOPICLINE_BODY, 'None'); Start-Sleep 3; $n.Dispose()`

// notifyBus follows the Desktop Notifications Specification of freedesktop.org.
func notifyBus(ctx context.Context, title, body string, level core.Level) error {
	const service = "org.freedesktop.Notifications"
	conn, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return fmt.Errorf("there is no session bus, as outside a desktop session: %w", err)
	}
	defer func() { _ = conn.Close() }()
	if err = conn.Auth(nil); err == nil {
		err = conn.Hello()
	}
	if err != nil {
		return fmt.Errorf("the session bus does not let this process in: %w", err)
	}
	server := conn.Object(service, "/org/freedesktop/Notifications")
	var capabilities []string
	err = server.CallWithContext(ctx, service+".GetCapabilities", 0).Store(&capabilities)
	if err != nil || slices.Contains(capabilities, "body-markup") {
		body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	}
	urgency := byte(1)
	if level == core.Error {
		urgency = 2
	}
	hints := map[string]dbus.Variant{"urgency": dbus.MakeVariant(urgency)}
	call := server.CallWithContext(ctx, service+".Notify", 0, "topicline", uint32(0), "", title, body, []string{}, hints, int32(-1))
	if call.Err != nil {
		return fmt.Errorf("no program on the session bus shows notifications: %w", call.Err)
	}
	return nil
}
