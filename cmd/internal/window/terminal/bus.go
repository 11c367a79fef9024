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
func (v *survey) withService(s seat, name string, talk func(service) error) (err error) {
	var conn *dbus.Conn
	if address := s.env[busVariable]; strings.HasPrefix(address, "unix:") {
		conn, err = dbus.Dial(address, dbus.WithContext(v.ctx))
	} else {
		conn, err = dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(v.ctx))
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
	bus := service{v.ctx, conn, "org.freedesktop.DBus"}
	if bus.call("/org/freedesktop/DBus", "org.freedesktop.DBus.GetConnectionUnixProcessID", name).Store(&pid) != nil || pid != s.owner() {
		return errElsewhere
	}
	return talk(service{v.ctx, conn, name})
}

func (s service) call(path, method string, args ...any) *dbus.Call {
	return s.conn.Object(s.name, dbus.ObjectPath(path)).CallWithContext(s.ctx, method, dbus.FlagNoAutoStart, args...)
}

// GNOME Terminal offers its tabs as results of GNOME Shell's search, and in no other way.
const (
	gnomePath   = "/org/gnome/Terminal/SearchProvider"
	gnomeSearch = "org.gnome.Shell.SearchProvider2"
	gnomeNeeds  = "run `gsettings set org.gnome.Terminal.Legacy.Settings shell-integration-enabled true`, and restart it"
)

func showGNOME(t *trip, s seat) error {
	id := strings.ReplaceAll(strings.TrimPrefix(s.env["GNOME_TERMINAL_SCREEN"], "/org/gnome/Terminal/screen/"), "_", "-")
	return t.askGNOME(s, "ActivateResult", id, []string{}, uint32(0))
}

func checkGNOME(v *survey, s seat) error { return v.askGNOME(s, "GetResultMetas", []string{}) }

func (v *survey) askGNOME(s seat, method string, args ...any) error {
	return v.withService(s, s.env["GNOME_TERMINAL_SERVICE"], func(terminal service) error {
		err := terminal.call(gnomePath, gnomeSearch+"."+method, args...).Err
		if _, isRefusal := errors.AsType[dbus.Error](err); isRefusal {
			return errors.New(gnomeNeeds)
		}
		return err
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
