package channel

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"

	"github.com/topicline/topicline/cmd/internal/text/shellword"
	"github.com/topicline/topicline/internal/proc"
)

// A Desktop raises system notifications. One that stays, as the watcher's does, also hears of clicks on those
// about windows, and withdraws them. The text reaches the system as arguments or variables, and never as code.
type Desktop struct {
	// Clicked, if set, is called with the Need of a notification that the person has clicked.
	Clicked func(need string)

	mutex sync.Mutex
	bus   *dbus.Conn
	// shown has the server's id for each notification about a window that is on show, by its Need.
	shown map[string]uint32
	// current has the needs that there are, and is nil while that is not known.
	current map[string]bool
}

// terminalNotifier is the one program for macOS whose notifications can be clicked and withdrawn.
const terminalNotifier = "terminal-notifier"

// desktopOutcome does not say "sent" where the system may drop a notification in silence, as macOS does until the person has allowed them.
func desktopOutcome(system, name string) string {
	if system == "darwin" || system == "windows" {
		return "handed to the system for " + name + ", which does not confirm that it shows"
	}
	return "sent to " + name
}

// Show raises a notification, unless it is about a need that is over.
func (d *Desktop) Show(ctx context.Context, e Event) error {
	d.mutex.Lock()
	isOver := e.Need != "" && d.current != nil && !d.current[e.Need]
	d.mutex.Unlock()
	if isOver {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, totalTime)
	defer cancel()
	var id uint32
	var err error
	if cmd := notifier(ctx, runtime.GOOS, e); cmd == nil {
		id, err = d.showOnBus(ctx, e)
	} else if out, runErr := cmd.CombinedOutput(); runErr != nil {
		err = fmt.Errorf("%s failed (%w) %.200s", cmd.Args[0], runErr, out)
	}
	if err == nil && e.Need != "" && d.Clicked != nil {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		if d.shown == nil {
			d.shown = map[string]uint32{}
		}
		d.shown[e.Need] = id
	}
	return err
}

// Keep withdraws the notifications about windows whose needs are not among the given ones.
func (d *Desktop) Keep(needs map[string]bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.current = needs
	for need, id := range d.shown {
		if needs[need] {
			continue
		}
		delete(d.shown, need)
		if d.bus != nil {
			notifications(d.bus).Go(busService+".CloseNotification", dbus.FlagNoReplyExpected, nil, id)
		} else if runtime.GOOS == "darwin" {
			go func() { _ = exec.Command(terminalNotifier, "-remove", need).Run() }() // Without that program, none can be withdrawn.
		}
	}
}

// ForgetNeeds is for a caller that no longer calls Keep. Without it, Show would take every new need for one that is over.
func (d *Desktop) ForgetNeeds() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.current = nil
}

// Close withdraws all notifications about windows, since a click on one would do nothing any more.
func (d *Desktop) Close() {
	d.Keep(nil)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.bus != nil {
		_ = d.bus.Close()
	}
}

func showOnce(ctx context.Context, e Event) error {
	var d Desktop
	defer d.Close()
	return d.Show(ctx, e)
}

// notifier returns the command that shows an event on a system, or nil if that is done over D-Bus.
func notifier(ctx context.Context, system string, e Event) *exec.Cmd {
	title, body := e.heading(), e.body()
	switch system {
	case "darwin":
		if click := jumpCommand(e); click != "" {
			// It reads a value that starts with a bracket or a dash as something else, unless a backslash comes first.
			return exec.CommandContext(ctx, terminalNotifier, "-title", `\`+title, "-message", `\`+body, "-group", e.Need, "-execute", click)
		}
		const show = "display notification (item 2 of argv) with title (item 1 of argv)"
		return exec.CommandContext(ctx, "osascript", "-e", "on run argv", "-e", show, "-e", "end run", "--", title, body)
	case "windows":
		cmd := exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", balloon)
		cmd.Env = append(os.Environ(), "TOPICLINE_TITLE="+title, "TOPICLINE_BODY="+body)
		return cmd
	default:
		return nil
	}
}

// jumpCommand is what terminal-notifier runs at a click. It is empty if there is no window to go to, or no such program.
func jumpCommand(e Event) string {
	window, _, _ := strings.Cut(e.Need, "-")
	if _, err := exec.LookPath(terminalNotifier); err != nil || window == "" {
		return ""
	}
	program, err := proc.Sibling("topicline")
	if err != nil {
		return ""
	}
	return shellword.Join(program, "jump", window)
}

const balloon = `$ErrorActionPreference = 'Stop'; Add-Type -AssemblyName System.Windows.Forms; ` +
	`$n = New-Object System.Windows.Forms.NotifyIcon; $n.Icon = [System.Drawing.SystemIcons]::Information; $n.Visible = $true; ` +
	`$n.ShowBalloonTip(5000, $env:TOPICLINE_TITLE, $env:TOPICLINE_BODY, 'None'); Start-Sleep 3; $n.Dispose()`
