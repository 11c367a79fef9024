//go:build unix

package terminal

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/test"
)

// serve answers on a socket of the test's own. It returns its path, and a function that lists what talk has noted.
func serve(t *testing.T, talk func(in *bufio.Reader, out io.Writer, note func(string))) (socket string, noted func() []string) {
	folder := test.Must(os.MkdirTemp("", "socket")) // A socket's path must be short.
	socket = filepath.Join(folder, "s")
	listener := test.Must(net.Listen("unix", socket))
	t.Cleanup(func() { listener.Close(); _ = os.RemoveAll(folder) })
	var mutex sync.Mutex
	var notes []string
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			talk(bufio.NewReader(conn), conn, func(text string) {
				mutex.Lock()
				defer mutex.Unlock()
				notes = append(notes, text)
			})
			conn.Close()
		}
	}()
	return socket, func() []string {
		mutex.Lock()
		defer mutex.Unlock()
		return notes
	}
}

func TestKittyIsAskedForTheWindowOnTheSameTerminal(t *testing.T) {
	place := inTab(t)
	listing := func(pid int, isFocused bool) string {
		const frames = `[{"is_focused":%t,"tabs":[{"is_focused":true,"windows":[{"id":4,"pid":1},{"id":5,"pid":%d,"is_focused":true}]}]}]`
		return fmt.Sprintf("\x1bP@kitty-cmd{\"ok\":true,\"data\":%q}\x1b\\", fmt.Sprintf(frames, isFocused, pid))
	}
	for name, c := range map[string]struct {
		answer, failure  string
		watched, isKnown bool
	}{
		"in front":  {listing(place.PID, true), "", true, true},
		"behind":    {listing(place.PID, false), "", false, true},
		"elsewhere": {listing(1, true), "that topicline cannot switch to", false, false},
		"refused":   {"\x1bP@kitty-cmd{\"ok\":false,\"error\":\"not allowed\"}\x1b\\", "could not switch to it: not allowed", false, false},
		"hung up":   {"", "it did not answer; set `allow_remote_control", false, false},
	} {
		socket, noted := serve(t, func(in *bufio.Reader, out io.Writer, note func(string)) {
			request, _ := in.ReadString('\\')
			if request = strings.TrimPrefix(request, "\x1bP@kitty-cmd"); gjson.Get(request, "cmd").Str != "ls" {
				note(gjson.Get(request, "cmd").Str + " " + gjson.Get(request, "payload.match").Str)
			}
			_, _ = io.WriteString(out, c.answer)
		})
		place.Env = map[string]string{"KITTY_WINDOW_ID": "4", "KITTY_LISTEN_ON": "unix:" + socket}
		test.Equal(t, "sights when "+name, Look(t.Context(), home(t), []Place{place}), []Sight{{Watched: c.watched}})
		outcome := Go(t.Context(), home(t), place, Details{})
		test.Equal(t, "switched when "+name, outcome.Switched, c.isKnown)
		test.Has(t, outcome.Directions, c.failure)
		test.Equal(t, "commands when "+name, noted(), map[bool][]string{true: {"focus-window id:5"}}[c.isKnown])
	}
}

// standInBus is a session bus with the answers to some calls, each named by its path and method. It refuses any other call.
// It notes the calls whose answer is nil, which are those that do something.
func standInBus(t *testing.T, answers map[string]any) (address string, noted func() []string) {
	socket, noted := serve(t, func(in *bufio.Reader, out io.Writer, note func(string)) {
		for _, answer := range []string{"REJECTED EXTERNAL", "OK 0123456789abcdef0123456789abcdef", "AGREE_UNIX_FD", ""} {
			if line, _ := in.ReadString('\n'); line == "BEGIN\r\n" {
				break
			}
			_, _ = io.WriteString(out, answer+"\r\n")
		}
		for call, err := dbus.DecodeMessage(in); err == nil; call, err = dbus.DecodeMessage(in) {
			name := fmt.Sprint(call.Headers[dbus.FieldPath].Value(), " ", call.Headers[dbus.FieldMember].Value())
			headers := map[dbus.HeaderField]dbus.Variant{dbus.FieldReplySerial: dbus.MakeVariant(call.Serial())}
			reply := dbus.Message{Type: dbus.TypeMethodReply, Headers: headers}
			switch answer, found := answers[name]; {
			case !found:
				reply.Type = dbus.TypeError
				headers[dbus.FieldErrorName] = dbus.MakeVariant("org.freedesktop.DBus.Error.UnknownMethod")
			case answer == nil:
				note(fmt.Sprint(name, " ", call.Body))
			default:
				reply.Body = []any{answer}
				headers[dbus.FieldSignature] = dbus.MakeVariant(dbus.SignatureOf(answer))
			}
			_ = reply.EncodeTo(out, binary.LittleEndian)
		}
	})
	return "unix:path=" + socket, noted
}

func TestWhatTerminalsOnTheBusAreSent(t *testing.T) {
	const hello, whose = "/org/freedesktop/DBus Hello", "/org/freedesktop/DBus GetConnectionUnixProcessID"
	const activate = gnomePath + " ActivateResult"
	place := inTab(t)
	gnome := map[string]string{"GNOME_TERMINAL_SCREEN": "/org/gnome/Terminal/screen/ab_12", "GNOME_TERMINAL_SERVICE": ":1.7"}
	konsole := func(tab string) map[string]string {
		return map[string]string{"KONSOLE_DBUS_SESSION": "/Sessions/" + tab, "KONSOLE_DBUS_SERVICE": ":1.7"}
	}
	for name, c := range map[string]struct {
		variables map[string]string
		// refused is a call that gets no answer.
		refused, directions string
		owner               int
		sent                []string
	}{
		"GNOME Terminal":        {variables: gnome, sent: []string{activate + " [ab-12 [] 0]"}},
		"its search turned off": {variables: gnome, refused: activate, directions: gnomeNeeds},
		"a bus that refuses":    {variables: gnome, refused: hello, directions: "the session bus does not let this process in"},
		"a name that has gone":  {variables: gnome, refused: whose, directions: "that topicline cannot switch to"},
		"another's name":        {variables: gnome, owner: 1, directions: "that topicline cannot switch to"},
		"Konsole":               {variables: konsole("5"), directions: "selected its tab", sent: []string{"/Windows/2 setCurrentSession [5]"}},
		"a tab that has gone":   {variables: konsole("6"), directions: "none of its windows has that tab"},
	} {
		answers := map[string]any{
			hello: ":1.9", whose: uint32(cmp.Or(c.owner, seatOf(place).owner())), activate: nil,
			"/Windows Introspect":    `<node><node name="1"/><node name="2"/></node>`,
			"/Windows/1 sessionList": []string{"3"}, "/Windows/1 setCurrentSession": nil,
			"/Windows/2 sessionList": []string{"4", "5"}, "/Windows/2 setCurrentSession": nil,
		}
		delete(answers, c.refused)
		address, noted := standInBus(t, answers)
		place.Env = c.variables
		place.Env[busVariable] = address
		outcome := Go(t.Context(), home(t), place, Details{})
		test.Equal(t, "switched with "+name, outcome.Switched, c.directions == "")
		test.Has(t, outcome.Directions, c.directions)
		test.Equal(t, "sent with "+name, noted(), c.sent)
	}
}
