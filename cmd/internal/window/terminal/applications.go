package terminal

import (
	"runtime"
	"strings"
	"unicode"
)

// showWarp opens the link that Warp gives each pane. It opens no other kind of link, since Warp has some that run commands.
func showWarp(t *trip, s seat) error {
	link := s.env["WARP_FOCUS_URL"]
	scheme, id, _ := strings.Cut(link, "://session/")
	if !strings.HasPrefix(scheme, "warp") || id == "" || strings.ContainsFunc(scheme+id, isPunctuation) {
		return errOddPlace
	}
	_, err := t.run(nil, urlOpener(), link)
	return err
}

func isPunctuation(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }

func urlOpener() string {
	if runtime.GOOS == "darwin" {
		return "open"
	}
	return "xdg-open"
}

func showWezTerm(t *trip, s seat) error {
	if !isNumber(s.env["WEZTERM_PANE"]) {
		return errOddPlace
	}
	_, err := t.run(s.only("WEZTERM_UNIX_SOCKET"), "wezterm", "cli", "--no-auto-start", "activate-pane", "--pane-id", s.env["WEZTERM_PANE"])
	return err
}
