package terminal

import (
	"errors"
	"os/exec"
)

// Each script gets the path of a terminal device as its one argument, and returns "found" if it has brought that to the front.
const (
	appleTerminalScript = `on run argv
	tell application id "com.apple.Terminal"
		repeat with aWindow in windows
			try
				repeat with aTab in tabs of aWindow
					if tty of aTab is item 1 of argv then
						set miniaturized of aWindow to false
						set selected of aTab to true
						set frontmost of aWindow to true
						activate
						return "found"
					end if
				end repeat
			on error number -1728
				-- A window such as Settings has no tabs.
			end try
		end repeat
	end tell
end run`
	iTermScript = `on run argv
	tell application id "com.googlecode.iterm2"
		repeat with aWindow in windows
			repeat with aTab in tabs of aWindow
				repeat with aSession in sessions of aTab
					if tty of aSession is item 1 of argv then
						select aSession
						select aTab
						select aWindow
						activate
						return "found"
					end if
				end repeat
			end repeat
		end repeat
	end tell
end run`
	ghosttyScript = `on run argv
	tell application id "com.mitchellh.ghostty"
		repeat with aTerminal in terminals
			if tty of aTerminal is item 1 of argv then
				focus aTerminal
				activate
				return "found"
			end if
		end repeat
	end tell
end run`
)

func showAppleTerminal(t *trip, s seat) error { return t.runAppleScript(appleTerminalScript, s) }

func showITerm(t *trip, s seat) error { return t.runAppleScript(iTermScript, s) }

func showGhostty(t *trip, s seat) error {
	if err := checkGhostty(t.survey, s); err != nil {
		return err
	}
	return t.runAppleScript(ghosttyScript, s)
}

// checkGhostty leaves Ghostty on Linux, which cannot be asked for a tab, to the desktop.
func checkGhostty(*survey, seat) error {
	if _, err := exec.LookPath("osascript"); err != nil {
		return errElsewhere
	}
	return nil
}

func (t *trip) runAppleScript(script string, s seat) error {
	answer, err := t.run(nil, "osascript", "-e", script, s.tty())
	if err == nil && answer != "found" {
		return errors.New("it has no tab on " + s.tty())
	}
	return err
}
