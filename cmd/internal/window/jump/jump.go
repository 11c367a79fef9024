// Package jump takes a person to an agent's window.
package jump

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/typo"
	"github.com/topicline/topicline/cmd/internal/window/roster"
)

// A terminal is one kind of program in which a window can be.
type terminal struct {
	name string
	// variables say where a process is in it. The first is set in every process there.
	variables []string
	// focus brings the place that the variables name to the front. If it cannot, it may return a command for the person to run.
	focus func(ctx context.Context, where map[string]string) (command string, err error)
}

// terminals are in the order from the innermost, since tmux runs inside the others.
var terminals = []terminal{
	{"tmux", []string{"TMUX_PANE", "TMUX"}, focusTmux},
	{"kitty", []string{"KITTY_WINDOW_ID", "KITTY_LISTEN_ON"}, focusKitty},
}

// describing are variables that only help a person to find the window.
var describing = []string{"TERM_PROGRAM", "SSH_TTY"}

// Whereabouts returns the variables that say which terminal this process is in.
func Whereabouts() map[string]string {
	where, names := map[string]string{}, slices.Clone(describing)
	for _, t := range terminals {
		names = append(names, t.variables...)
	}
	for _, name := range names {
		if value := os.Getenv(name); value != "" && len(value) <= 512 {
			where[name] = value
		}
	}
	return where
}

// Choose returns the member with a name or a process id, or without one the first that needs a person.
// The members are in their order. It leaves out the window with the id own, unless that is named.
func Choose(members []roster.Member, name string, own int) (m roster.Member, found bool, err error) {
	var names []string
	for _, m := range members {
		isNamed := strings.EqualFold(m.Name, name) || m.PID != 0 && strconv.Itoa(m.PID) == name
		if isNamed || name == "" && m.NeedsPerson() && m.PID != 0 && m.PID != own {
			return m, true, nil
		}
		names = append(names, m.Name)
	}
	switch {
	case name == "":
		i := slices.IndexFunc(members, func(m roster.Member) bool { return m.NeedsPerson() && m.PID == 0 })
		if i < 0 {
			return m, false, nil
		}
		return members[i], true, nil
	case len(names) == 0:
		return m, false, fmt.Errorf("there is no window %.40q, and no other either", name)
	default:
		return m, false, fmt.Errorf("there is no window %.40q; %s", name, typo.Nearest(name, names))
	}
}

// To goes to a member's window. Where it cannot, it returns directions for the person.
func To(ctx context.Context, m roster.Member) (directions string) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	where := m.Terminal
	if len(where) == 0 {
		where = findInTmux(ctx, m.PID) // Without hooks, nothing has said where it is.
	}
	directions = m.Name + " is in " + cmp.Or(m.Folder, m.Source)
	if m.PID != 0 {
		directions += ", as process " + strconv.Itoa(m.PID)
	}
	if device, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/0", m.PID)); strings.HasPrefix(device, "/dev/") && device != os.DevNull {
		directions += " on " + device
	}
	for _, t := range terminals {
		if place := where[t.variables[0]]; place != "" {
			switch command, err := t.focus(ctx, where); {
			case command != "":
				return directions + ". To go there, run:\n" + command
			case err != nil:
				return fmt.Sprintf("%s, in %s at %s, which could not switch to it: %v", directions, t.name, place, err)
			default:
				return ""
			}
		}
	}
	return directions + ", in " + cmp.Or(where["TERM_PROGRAM"], where["SSH_TTY"], "a terminal") + " that topicline cannot switch to."
}

// run returns what a terminal's own program prints.
func run(ctx context.Context, program string, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, program, args...).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok && len(failure.Stderr) > 0 {
		err = errors.New(printable.Short(string(failure.Stderr), 200))
	}
	return strings.TrimSpace(string(out)), err
}

var errOddPlace = errors.New("that is not a place in it")

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
