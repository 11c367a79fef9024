package terminal

import (
	"cmp"
	"os"
	"slices"
	"strconv"

	"github.com/topicline/topicline/internal/proc"
)

// A seat is a process that some terminal shows: a window, or the client of a multiplexer that holds one.
//
// Variables are inherited, also by an editor or another terminal that was started from a terminal. So they only say
// whom to ask, and the process's controlling terminal says whether it is there.
type seat struct {
	proc.Process
	env map[string]string
	// depth counts the multiplexers between the window and this seat.
	depth int
}

// maxDepth ends the walk where a multiplexer is attached inside itself.
const maxDepth = 4

func (place Place) seat() (s seat, found bool) {
	s.Process, found = proc.Find(place.PID)
	s.env = place.Env
	if found && len(s.env) == 0 {
		s.env = variablesAmong(proc.Environment(place.PID))
	}
	return s, found
}

// ownSeat is this process's seat, or that of the agent that has run it without a terminal.
func ownSeat() seat {
	s := seat{env: Variables()}
	s.Process, _ = proc.Find(os.Getpid())
	_, server, _ := tmuxAddress(s.env["TMUX"])
	for _, ancestor := range proc.Ancestors(s.PID) {
		// The first process of a container may have a terminal, and so may a tmux server, but the person is in neither.
		if ancestor.PID == 1 || strconv.Itoa(ancestor.PID) == server {
			break
		}
		if ancestor.TTY != 0 {
			s.Process = ancestor
			break
		}
	}
	return s
}

// client returns the seat of a client of the multiplexer that holds s.
func (s seat) client(pid int) (outer seat, found bool) {
	outer, found = Place{PID: pid}.seat()
	outer.depth = s.depth + 1
	return outer, found && outer.depth <= maxDepth
}

func (s seat) tty() string { return proc.TTYPath(s.TTY) }

// sharesTTY reports whether another process, such as the shell that a terminal started, is on the seat's terminal.
func (s seat) sharesTTY(pid int) bool {
	other, found := proc.Find(pid)
	return found && s.TTY != 0 && other.TTY == s.TTY
}

func (s seat) descendsFrom(pid int) bool {
	return slices.ContainsFunc(proc.Ancestors(s.PID), func(p proc.Process) bool { return p.PID == pid })
}

// owner is the process that made the seat's terminal, which is its nearest ancestor that is not on it. It is zero if there is none.
func (s seat) owner() int {
	if s.TTY == 0 {
		return 0
	}
	for _, ancestor := range proc.Ancestors(s.Parent) {
		if ancestor.TTY != s.TTY {
			return ancestor.PID
		}
	}
	return 0
}

// isInherited reports whether a seat has some variables only because its owner has them too.
func (s seat) isInherited(names ...string) bool {
	owners := variablesAmong(proc.Environment(s.owner()))
	return !slices.ContainsFunc(names, func(name string) bool { return s.env[name] != "" && s.env[name] != owners[name] })
}

// isOnlyTab reports whether the seat's owner has made no other terminal, so that its window can show nothing else.
func (s seat) isOnlyTab() bool {
	owner, _ := proc.Find(s.owner())
	return !slices.ContainsFunc(proc.All(), func(p proc.Process) bool {
		return p.Parent == owner.PID && !slices.Contains([]int{0, s.TTY, owner.TTY}, p.TTY)
	})
}

// only returns some of the seat's variables, for a terminal's own program.
func (s seat) only(names ...string) (variables []string) {
	for _, name := range names {
		if s.env[name] != "" {
			variables = append(variables, name+"="+s.env[name])
		}
	}
	return variables
}

// kindsOf returns the kinds that may hold a seat, from the innermost.
func (v *survey) kindsOf(s seat) []kind {
	_, _, isInEditor := v.editorOf(s)
	return slices.DeleteFunc(kinds(), func(k kind) bool {
		if k.name == editorName && isInEditor {
			return false // A fork may set other variables, and Windows has no controlling terminals.
		}
		first := s.env[k.variables[0]]
		isMarked := first != "" && first == cmp.Or(k.marker, first)
		if !isMarked || s.TTY == 0 {
			return true
		}
		return k.layer != desktop && s.isInherited(k.variables...)
	})
}
