package terminal

import (
	"runtime"
	"strings"
	"unicode"
)

// showWarp opens the link that Warp gives each pane.
func showWarp(t *trip, s seat) error {
	if err := checkWarp(t.survey, s); err != nil {
		return err
	}
	_, err := t.run(nil, urlOpener(), s.env["WARP_FOCUS_URL"])
	return err
}

// checkWarp allows no other kind of link than a pane's, since Warp has some that run commands.
func checkWarp(_ *survey, s seat) error {
	scheme, id, _ := strings.Cut(s.env["WARP_FOCUS_URL"], "://session/")
	if !strings.HasPrefix(scheme, "warp") || id == "" || strings.ContainsFunc(scheme+id, isPunctuation) {
		return errOddPlace
	}
	return nil
}

func isPunctuation(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }

func urlOpener() string {
	if runtime.GOOS == "darwin" {
		return "open"
	}
	return "xdg-open"
}

func checkWezTerm(_ *survey, s seat) error {
	if !isNumber(s.env["WEZTERM_PANE"]) {
		return errOddPlace
	}
	return nil
}

func showWezTerm(t *trip, s seat) error {
	if err := checkWezTerm(t.survey, s); err != nil {
		return err
	}
	_, err := t.run(s.only("WEZTERM_UNIX_SOCKET"), "wezterm", "cli", "--no-auto-start", "activate-pane", "--pane-id", s.env["WEZTERM_PANE"])
	return err
}
