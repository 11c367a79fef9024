// Package terminal finds a process in the terminals that show it.
package terminal

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"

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

// A kind is one program that can show a process.
type kind struct {
	name string
	// variables say where a process is in it. The first is set in every process there.
	variables []string
	// show brings a seat to the front. It returns errElsewhere if the seat turns out not to be there.
	show func(*trip, seat) error
	// look says whether a person is looking at a seat, for a terminal that can tell.
	look func(*survey, seat) (sight Sight, isKnown bool)
}

// kinds is a function so that the table costs nothing at start-up.
func kinds() []kind {
	return []kind{
		{name: "tmux", variables: []string{"TMUX", "TMUX_PANE"}, show: showTmux, look: lookTmux},
		{name: "kitty", variables: []string{"KITTY_WINDOW_ID", "KITTY_LISTEN_ON", "KITTY_PID"}, show: showKitty, look: lookKitty},
	}
}

var errElsewhere = errors.New("the process is not there")

// Variables returns the variables that say which terminal this process is in.
func Variables() map[string]string { return variablesAmong(os.Environ()) }

func variablesAmong(environment []string) map[string]string {
	const longest = 512
	wanted := map[string]bool{"TERM_PROGRAM": true, "SSH_TTY": true}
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
	kitties map[string][]kittyWindow
}

func newSurvey(ctx context.Context, p paths.Paths) *survey {
	return &survey{ctx: ctx, paths: p, tmuxes: map[string]*tmuxServer{}, kitties: map[string][]kittyWindow{}}
}

// run returns what a terminal's own program prints. The program gets the variables in env beside this process's.
func (v *survey) run(env map[string]string, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(v.ctx, program, args...)
	cmd.WaitDelay = pipeDelay
	cmd.Env = os.Environ()
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	out, err := cmd.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok && len(failure.Stderr) > 0 {
		err = errors.New(printable.Short(string(failure.Stderr), 200))
	}
	if err != nil && v.ctx.Err() != nil {
		err = errors.New("it did not answer")
	}
	return strings.TrimSpace(string(out)), err
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
