package terminal

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/text/printable"
)

// kittyNeeds is the advice for a kitty that cannot be asked. With "yes" in place of "socket-only", any output could control kitty.
const kittyNeeds = "set `allow_remote_control socket-only` and `listen_on unix:/tmp/kitty` in kitty.conf, and restart kitty"

type kittyAnswer struct {
	windows []kittyWindow
	err     error
}

type kittyWindow struct {
	id, pid   int
	isFocused bool
}

func showKitty(t *trip, s seat) error {
	window, err := t.kittyWindow(s)
	if err == nil {
		_, err = t.askKitty(s, "focus-window", map[string]string{"match": fmt.Sprint("id:", window.id)})
	}
	return err
}

func lookKitty(v *survey, s seat) (sight Sight, isKnown bool) {
	window, err := v.kittyWindow(s)
	return Sight{Watched: window.isFocused}, err == nil
}

func checkKitty(v *survey, s seat) error {
	_, err := v.kittyWindow(s)
	return err
}

func (v *survey) kittyWindow(s seat) (kittyWindow, error) {
	address := s.env["KITTY_LISTEN_ON"]
	answer, isAsked := v.kitties[address]
	if !isAsked {
		list, err := v.askKitty(s, "ls", map[string]string{})
		answer = kittyAnswer{kittyWindows(list), err}
		v.kitties[address] = answer
	}
	for _, window := range answer.windows {
		if s.sharesTTY(window.pid) {
			return window, nil
		}
	}
	return kittyWindow{}, cmp.Or(answer.err, errElsewhere)
}

func kittyWindows(list string) (windows []kittyWindow) {
	for _, frame := range gjson.Parse(list).Array() {
		for _, tab := range frame.Get("tabs").Array() {
			for _, window := range tab.Get("windows").Array() {
				isFocused := frame.Get("is_focused").Bool() && tab.Get("is_focused").Bool() && window.Get("is_focused").Bool()
				windows = append(windows, kittyWindow{int(window.Get("id").Int()), int(window.Get("pid").Int()), isFocused})
			}
		}
	}
	return windows
}

// askKitty speaks kitty's remote control protocol, because starting `kitty @` every second would cost far more than the watcher may.
func (v *survey) askKitty(s seat, command string, payload map[string]string) (data string, err error) {
	const start, end, longestAnswer = "\x1bP@kitty-cmd", "\x1b\\", 16 << 20
	socket, isLocal := strings.CutPrefix(s.env["KITTY_LISTEN_ON"], "unix:")
	if !isLocal {
		return "", errors.New(kittyNeeds)
	}
	conn, err := new(net.Dialer).DialContext(v.ctx, "unix", socket)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	deadline, _ := v.ctx.Deadline()
	_ = conn.SetDeadline(deadline)
	request, _ := json.Marshal(map[string]any{"cmd": command, "version": []int{0, 14, 2}, "payload": payload})
	if _, err := io.WriteString(conn, start+string(request)+end); err != nil {
		return "", err
	}
	reader := bufio.NewReader(io.LimitReader(conn, longestAnswer))
	_, _ = reader.Discard(len(start))
	answer, err := reader.ReadString(end[0])
	if err != nil {
		return "", fmt.Errorf("it did not answer; %s", kittyNeeds)
	}
	if !gjson.Get(answer, "ok").Bool() {
		return "", errors.New(printable.Short(gjson.Get(answer, "error").Str, 200))
	}
	return gjson.Get(answer, "data").Str, nil
}
