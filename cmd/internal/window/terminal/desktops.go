package terminal

import (
	"errors"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/proc"
)

// showSway goes by the terminal's process, so it cannot choose where that has several windows.
func showSway(t *trip, s seat) error {
	pid := strconv.Itoa(s.owner())
	tree, err := t.run(s.only("SWAYSOCK"), "swaymsg", "--raw", "--type", "get_tree")
	if err != nil {
		return err
	}
	if gjson.Get(tree, "@dig:pid|#(=="+pid+")#|#").Int() != 1 {
		return errElsewhere
	}
	_, err = t.run(s.only("SWAYSOCK"), "swaymsg", "[pid="+pid+"] focus")
	return err
}

// showX11 goes by the window that the terminal has named, or else by the only one that its process has.
func showX11(t *trip, s seat) error {
	display := s.only("DISPLAY", "XAUTHORITY")
	window := s.env["WINDOWID"]
	if window == "0" || s.isInherited("WINDOWID") {
		var err error
		window, err = t.run(display, "xdotool", "search", "--onlyvisible", "--pid", strconv.Itoa(s.owner()))
		if errors.Is(err, errNotOnPath) {
			return err
		}
	}
	if !isNumber(window) {
		return errElsewhere
	}
	_, err := t.run(display, "xdotool", "windowactivate", "--sync", window)
	return err
}

// showMacOS brings forward the application that made the terminal.
func showMacOS(t *trip, s seat) error {
	bundle := s.env["__CFBundleIdentifier"]
	if strings.HasPrefix(bundle, "-") {
		return errOddPlace
	}
	// Every descendant of an application has its identifier, and only the application itself was started by launchd.
	if owner, _ := proc.Find(s.owner()); owner.Parent != 1 || owner.TTY != 0 {
		return errElsewhere
	}
	_, err := t.run(nil, "open", "-b", bundle)
	return err
}
