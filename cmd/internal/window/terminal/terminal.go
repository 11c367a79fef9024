// Package terminal finds a process in the terminals that show it.
package terminal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
)

// A Place is where a window is.
type Place struct {
	// PID is the window's process. If it is zero, nothing is guessed.
	PID int
	// Env is what Variables returned in the window's hook. If it is empty, the process's own variables are read.
	Env    map[string]string
	Folder string
}

// A layer is one of the three steps of a jump.
type layer int

const (
	// A multiplexer has panes, and takes the further steps for its client.
	multiplexer layer = iota
	// An application selects a tab, and raises its own window.
	application
	// tabsOnly selects a tab, and leaves the window to the desktop.
	tabsOnly
	// A desktop raises a window, and knows nothing of tabs.
	desktop
)

// A kind is one program that can show a process.
type kind struct {
	name  string
	layer layer
	// variables say where a process is in it. The first is set in every process there, to marker if that is not empty.
	variables []string
	marker    string
	// program is what show runs, if anything.
	program string
	// show brings a seat to the front. It returns errElsewhere if the seat turns out not to be there.
	show func(*trip, seat) error
	// check says what would keep show from working, apart from a missing program.
	check func(*survey, seat) error
	// look says whether a person is looking at a seat, for a terminal that can tell.
	look func(*survey, seat) (sight Sight, isKnown bool)
}

// kinds is a function so that the table costs nothing at start-up.
func kinds() []kind {
	return []kind{
		{name: "tmux", layer: multiplexer, variables: []string{"TMUX", "TMUX_PANE"}, program: "tmux",
			show: showTmux, check: checkTmux, look: lookTmux},
		{name: "screen", layer: multiplexer, variables: []string{"STY", "WINDOW", "SCREENDIR"}, program: "screen", show: showScreen},
		{name: "Zellij", layer: multiplexer, variables: []string{"ZELLIJ_SESSION_NAME", "ZELLIJ_PANE_ID", "ZELLIJ_SOCKET_DIR"},
			program: "zellij", show: showZellij, check: checkZellij},
		{name: editorName, layer: application, variables: []string{"TERM_PROGRAM", "VSCODE_GIT_IPC_HANDLE"}, marker: "vscode",
			show: showEditor, check: checkEditor, look: lookEditor},
		{name: "kitty", layer: application, variables: []string{"KITTY_WINDOW_ID", "KITTY_LISTEN_ON", "KITTY_PID"},
			show: showKitty, check: checkKitty, look: lookKitty},
		{name: "GNOME Terminal", layer: application, variables: []string{"GNOME_TERMINAL_SCREEN", "GNOME_TERMINAL_SERVICE", busVariable},
			show: showGNOME, check: checkGNOME},
		{name: "Konsole", layer: tabsOnly, variables: []string{"KONSOLE_DBUS_SESSION", "KONSOLE_DBUS_SERVICE", busVariable},
			show: showKonsole},
		{name: "Terminal.app", layer: application, variables: []string{"TERM_PROGRAM", "TERM_SESSION_ID"}, marker: "Apple_Terminal",
			program: "osascript", show: showAppleTerminal},
		{name: "iTerm2", layer: application, variables: []string{"TERM_PROGRAM", "ITERM_SESSION_ID"}, marker: "iTerm.app",
			program: "osascript", show: showITerm},
		{name: "Ghostty", layer: application, variables: []string{"TERM_PROGRAM"}, marker: "ghostty",
			show: showGhostty, check: checkGhostty},
		{name: "Warp", layer: application, variables: []string{"WARP_FOCUS_URL"}, program: urlOpener(), show: showWarp, check: checkWarp},
		{name: "WezTerm", layer: tabsOnly, variables: []string{"WEZTERM_PANE", "WEZTERM_UNIX_SOCKET"}, program: "wezterm",
			show: showWezTerm, check: checkWezTerm},
		{name: "sway", layer: desktop, variables: []string{"SWAYSOCK"}, program: "swaymsg", show: showSway},
		{name: "X11", layer: desktop, variables: []string{"DISPLAY", "XAUTHORITY", "WINDOWID"}, program: "xdotool", show: showX11},
		{name: "macOS", layer: desktop, variables: []string{"__CFBundleIdentifier"}, program: "open", show: showMacOS},
	}
}

var (
	errElsewhere = errors.New("the process is not there")
	errOddPlace  = errors.New("its variables name no place in it")
	errNotOnPath = errors.New("not on PATH")
)

// Variables returns the variables that say which terminal this process is in.
func Variables() map[string]string { return variablesAmong(os.Environ()) }

func variablesAmong(environment []string) map[string]string {
	const longest = 512
	wanted := map[string]bool{}
	for _, k := range kinds() {
		for _, name := range k.variables {
			wanted[name] = true
		}
	}
	found := map[string]string{}
	for _, entry := range environment {
		if name, value, _ := strings.Cut(entry, "="); wanted[name] && value != "" && len(value) <= longest {
			found[name] = value
		}
	}
	return found
}

// A survey keeps what the terminals have answered during one call, so that each is asked once.
type survey struct {
	ctx     context.Context
	paths   paths.Paths
	tmuxes  map[string]*tmuxServer
	kitties map[string]kittyAnswer
	// editors returns the windows of VS Code in which the extension runs.
	editors func() []editorWindow
	// lookout is nil unless the caller looks again and again.
	lookout *Lookout
}

func newSurvey(ctx context.Context, p paths.Paths) *survey {
	editors := sync.OnceValue(func() []editorWindow { return readEditors(p) })
	return &survey{ctx: ctx, paths: p, tmuxes: map[string]*tmuxServer{}, kitties: map[string]kittyAnswer{}, editors: editors}
}

// run returns what a terminal's own program prints. The program gets the variables in env beside this process's.
func (v *survey) run(env []string, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(v.ctx, program, args...)
	cmd.WaitDelay = pipeDelay
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok && len(failure.Stderr) > 0 {
		err = errors.New(printable.Short(string(failure.Stderr), 200))
	}
	if errors.Is(err, exec.ErrNotFound) {
		err = notOnPath(program)
	}
	if err != nil && v.ctx.Err() != nil {
		err = errors.New("it did not answer")
	}
	return strings.TrimSpace(string(out)), err
}

func notOnPath(program string) error { return fmt.Errorf("%s is %w", program, errNotOnPath) }

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
