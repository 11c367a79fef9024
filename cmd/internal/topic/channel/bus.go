package channel

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"github.com/topicline/topicline/core"
)

// busService is that of the Desktop Notifications Specification of freedesktop.org.
const busService = "org.freedesktop.Notifications"

func notifications(bus *dbus.Conn) dbus.BusObject {
	return bus.Object(busService, "/org/freedesktop/Notifications")
}

// connect keeps its connection, because only the sender of a notification is told of a click on it.
func (d *Desktop) connect(ctx context.Context) (*dbus.Conn, error) {
	d.mutex.Lock()
	bus := d.bus
	d.mutex.Unlock()
	if bus != nil && bus.Connected() {
		return bus, nil
	}
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, fmt.Errorf("there is no session bus, as outside a desktop session: %w", err)
	}
	defer context.AfterFunc(ctx, func() { _ = bus.Close() })() // A bus that never answers must not hold the caller.
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err == nil && d.Clicked != nil {
		signals := make(chan *dbus.Signal, 16)
		bus.Signal(signals)
		go d.listen(signals)
		err = bus.AddMatchSignal(dbus.WithMatchInterface(busService), dbus.WithMatchSender(busService))
	}
	if err != nil {
		_ = bus.Close()
		return nil, fmt.Errorf("the session bus does not let this process in: %w", err)
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.bus = bus
	return bus, nil
}

func (d *Desktop) showOnBus(ctx context.Context, e Event) (id uint32, err error) {
	bus, err := d.connect(ctx)
	if err != nil {
		return 0, err
	}
	title, body := e.heading(), e.body()
	var capabilities []string
	err = notifications(bus).CallWithContext(ctx, busService+".GetCapabilities", 0).Store(&capabilities)
	if err != nil || slices.Contains(capabilities, "body-markup") {
		body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	}
	urgency := byte(1)
	if e.Level == core.Error {
		urgency = 2
	}
	actions := []string{}
	if e.Need != "" && d.Clicked != nil {
		actions = []string{"default", "Go there"}
	}
	hints := map[string]dbus.Variant{"urgency": dbus.MakeVariant(urgency)}
	const usualTimeout = int32(-1)
	call := notifications(bus).CallWithContext(ctx, busService+".Notify", 0,
		"topicline", uint32(0), "", title, body, actions, hints, usualTimeout)
	if err := call.Store(&id); err != nil {
		return 0, fmt.Errorf("no program on the session bus shows notifications: %w", err)
	}
	return id, nil
}

// listen ends when the connection does.
func (d *Desktop) listen(signals <-chan *dbus.Signal) {
	for signal := range signals {
		if signal.Name != busService+".ActionInvoked" || len(signal.Body) == 0 {
			continue
		}
		clicked := ""
		d.mutex.Lock()
		for need, id := range d.shown {
			if signal.Body[0] == any(id) {
				clicked = need
			}
		}
		d.mutex.Unlock()
		if clicked != "" {
			d.Clicked(clicked)
		}
	}
}
