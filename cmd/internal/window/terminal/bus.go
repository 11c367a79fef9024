package terminal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
)

const busVariable = "DBUS_SESSION_BUS_ADDRESS"

// A service is a terminal on the session bus.
type service struct {
	ctx  context.Context
	conn *dbus.Conn
	name string
}

// withService talks to the terminal that has a name on a seat's bus, if that is the process that made the seat's terminal.
func (t *trip) withService(s seat, name string, talk func(service) error) (err error) {
	var conn *dbus.Conn
	if address := s.env[busVariable]; strings.HasPrefix(address, "unix:") {
		conn, err = dbus.Dial(address, dbus.WithContext(t.ctx))
	} else {
		conn, err = dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(t.ctx))
	}
	if err != nil {
		return fmt.Errorf("there is no session bus: %w", err)
	}
	defer func() { _ = conn.Close() }()
	if err = conn.Auth(nil); err == nil {
		err = conn.Hello()
	}
	if err != nil {
		return fmt.Errorf("the session bus does not let this process in: %w", err)
	}
	var pid int
	bus := service{t.ctx, conn, "org.freedesktop.DBus"}
	if bus.call("/org/freedesktop/DBus", "org.freedesktop.DBus.GetConnectionUnixProcessID", name).Store(&pid) != nil || pid != s.owner() {
		return errElsewhere
	}
	return talk(service{t.ctx, conn, name})
}

func (s service) call(path, method string, args ...any) *dbus.Call {
	return s.conn.Object(s.name, dbus.ObjectPath(path)).CallWithContext(s.ctx, method, dbus.FlagNoAutoStart, args...)
}

// showGNOME does what choosing the tab among GNOME Shell's search results does.
func showGNOME(t *trip, s seat) error {
	id := strings.ReplaceAll(strings.TrimPrefix(s.env["GNOME_TERMINAL_SCREEN"], "/org/gnome/Terminal/screen/"), "_", "-")
	return t.withService(s, s.env["GNOME_TERMINAL_SERVICE"], func(terminal service) error {
		const path, method = "/org/gnome/Terminal/SearchProvider", "org.gnome.Shell.SearchProvider2.ActivateResult"
		return terminal.call(path, method, id, []string{}, uint32(0)).Err
	})
}

func showKonsole(t *trip, s seat) error {
	session := strings.TrimPrefix(s.env["KONSOLE_DBUS_SESSION"], "/Sessions/")
	return t.withService(s, s.env["KONSOLE_DBUS_SERVICE"], func(konsole service) error {
		var description string
		if err := konsole.call("/Windows", "org.freedesktop.DBus.Introspectable.Introspect").Store(&description); err != nil {
			return err
		}
		// A tab can be dragged to another window, so the window in its variables may be out of date.
		for _, node := range strings.Split(description, `<node name="`)[1:] {
			number, _, _ := strings.Cut(node, `"`)
			var sessions []string
			_ = konsole.call("/Windows/"+number, "org.kde.konsole.Window.sessionList").Store(&sessions)
			if id, err := strconv.ParseInt(session, 10, 32); err == nil && slices.Contains(sessions, session) {
				return konsole.call("/Windows/"+number, "org.kde.konsole.Window.setCurrentSession", int32(id)).Err
			}
		}
		return errors.New("none of its windows has that tab")
	})
}
