package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/shellword"
	"github.com/topicline/topicline/internal/proc"
)

const (
	// jumpTime is for all the steps of a jump.
	jumpTime = 10 * time.Second
	// pipeDelay is how long a pipe may stay open after its program has been stopped. A tmux client hands its pipes to the server.
	pipeDelay = 200 * time.Millisecond
)

// Tests change these.
var (
	// lookTime is for all the terminals that one Look or Here asks.
	lookTime = 2 * time.Second
	// commandTime is for the user's command.
	commandTime = 10 * time.Second
)

// Details are what a jump knows of a window beside its place.
type Details struct {
	Name, Label, Reason, Source string
	// Command is the user's own way to a window, for a terminal that cannot be reached otherwise. It may be empty.
	Command string
}

// An Outcome is how a jump ended.
type Outcome struct {
	// Switched is true if the window is now in front.
	Switched bool
	// Directions otherwise say where the window is and what failed. They are outside text, to be printed through package printable.
	Directions string
	// Attach has the words of the command that shows the window in the terminal where it is run, if there is one. Directions end with it.
	Attach []string
}

// A trip is one jump.
type trip struct {
	*survey
	window  Place
	details Details
	// attach is set by a multiplexer that has no client to show the window in.
	attach []string
	// missing is a program that is not on PATH, and would have raised the window of a terminal that is not known.
	missing string
	// triedCommand keeps the user's command from running twice.
	triedCommand bool
}

var (
	errUnknown  = errors.New("topicline cannot switch to that terminal")
	errDetached = errors.New("no terminal in sight is attached to it")
)

// Go takes the person to a place: to the multiplexer's pane, the tab that holds its client, and the system's window.
func Go(ctx context.Context, p paths.Paths, place Place, details Details) Outcome {
	ctx, cancel := context.WithTimeout(ctx, jumpTime)
	defer cancel()
	t := &trip{survey: newSurvey(ctx, p), window: place, details: details}
	s, found := place.seat()
	err := errUnknown
	if found {
		err = t.show(s)
	}
	if err = t.orCommand(s, err); err == nil {
		return Outcome{Switched: true}
	}
	return Outcome{Directions: t.directions(s, err), Attach: t.attach}
}

// show brings a seat to the front. It returns errUnknown if no terminal that it knows has the seat.
func (t *trip) show(s seat) error {
	around := t.kindsOf(s)
	tab, tabErr := t.showInFirst(around, s, multiplexer, application, tabsOnly)
	if tab.name != "" && tab.layer == multiplexer {
		return tabErr
	}
	if tabErr == nil && tab.layer == application {
		return nil
	}
	system, windowErr := t.showInFirst(around, s, desktop)
	switch {
	case windowErr == nil && (tabErr == nil || s.isOnlyTab()):
		return nil
	case windowErr == nil && tab.name == "":
		return fmt.Errorf("%s has raised %s, whose tabs topicline cannot choose among", system.name, s.terminalName())
	case tab.name == "" && errors.Is(windowErr, errNotOnPath):
		t.missing = system.program
		return errUnknown
	case tab.name == "" && system.name != "":
		return windowErr
	case tabErr != nil:
		return tabErr
	case s.owner() == ownSeat().owner():
		return nil // The person is in that program already.
	case system.name == "":
		return fmt.Errorf("%s has selected its tab, but topicline cannot raise the window", tab.name)
	default:
		return fmt.Errorf("%s has selected its tab, but %w", tab.name, windowErr)
	}
}

// showInFirst shows a seat in the first kind of some layers that turns out to have it.
func (t *trip) showInFirst(around []kind, s seat, layers ...layer) (kind, error) {
	for _, k := range around {
		if !slices.Contains(layers, k.layer) {
			continue
		}
		if err := k.show(t, s); err == nil {
			return k, nil
		} else if !errors.Is(err, errElsewhere) {
			return k, fmt.Errorf("%s could not switch to it: %w", k.name, err)
		}
	}
	return kind{}, errUnknown
}

// offer notes the command that attaches to the innermost multiplexer.
func (t *trip) offer(words ...string) {
	if t.attach == nil {
		t.attach = words
	}
}

// showOnlyClient takes the further steps for a multiplexer that does not name its clients.
// As for tmux, it is no failure if the client's terminal is not known.
func (t *trip) showOnlyClient(s seat) error {
	if ownSeat().owner() == s.owner() {
		return nil // The person is in it already.
	}
	if err := t.showClient(s, onlyClient(s)); !errors.Is(err, errUnknown) {
		return err
	}
	return nil
}

// showClient takes the further steps for the client of a multiplexer that holds s.
func (t *trip) showClient(s seat, pid int) error {
	client, found := s.client(pid)
	if !found {
		return errUnknown
	}
	return t.orCommand(client, t.show(client))
}

// orCommand runs the user's command if the steps to a seat have failed.
func (t *trip) orCommand(s seat, failure error) error {
	if failure == nil || t.details.Command == "" || t.triedCommand {
		return failure
	}
	t.triedCommand = true
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.ctx), commandTime)
	defer cancel()
	cmd := proc.ShellGroup(ctx, t.details.Command)
	cmd.Env = append(os.Environ(), t.commandVariables(s)...)
	output := &proc.Buffer{Limit: 4096}
	cmd.Stderr = output
	err := proc.Run(cmd)
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return fmt.Errorf("the command under [jump] was stopped, because it took over %v", commandTime)
	}
	return fmt.Errorf("the command under [jump] failed (%w) %s", err, printable.Short(string(output.Bytes), 200))
}

func (t *trip) commandVariables(s seat) []string {
	variables := []string{
		"TOPICLINE_WINDOW_NAME=" + t.details.Name,
		"TOPICLINE_WINDOW_LABEL=" + t.details.Label,
		"TOPICLINE_WINDOW_REASON=" + t.details.Reason,
		"TOPICLINE_WINDOW_SOURCE=" + t.details.Source,
		"TOPICLINE_WINDOW_FOLDER=" + t.window.Folder,
		"TOPICLINE_WINDOW_PID=" + strconv.Itoa(t.window.PID),
		"TOPICLINE_WINDOW_TTY=" + s.tty(),
		"TOPICLINE_TERMINAL_PID=" + strconv.Itoa(s.owner()),
		"TOPICLINE_WINDOW_ATTACH=" + shellword.ToPaste(t.attach...),
	}
	for i, variable := range variables {
		variables[i] = strings.ReplaceAll(variable, "\x00", "")
	}
	return variables
}

func (t *trip) directions(s seat, failure error) string {
	text := cmp.Or(t.details.Label, t.details.Name) + " is in " + cmp.Or(t.window.Folder, t.details.Source)
	if t.window.PID != 0 {
		text += ", as process " + strconv.Itoa(t.window.PID)
	}
	if s.tty() != "" {
		text += " on " + s.tty()
	}
	switch {
	case t.attach != nil && errors.Is(failure, errDetached):
		return text + ". To go there, run:\n" + shellword.ToPaste(t.attach...)
	case t.attach != nil:
		return fmt.Sprintf("%s, and %v. To go there, run:\n%s", text, failure, shellword.ToPaste(t.attach...))
	case errors.Is(failure, errUnknown) && t.missing != "":
		return text + ", in " + s.terminalName() + " that topicline cannot switch to without " + t.missing + "."
	case errors.Is(failure, errUnknown):
		return text + ", in " + s.terminalName() + " that topicline cannot switch to."
	default:
		return fmt.Sprintf("%s, and %v", text, failure)
	}
}

// terminalName helps a person to find a terminal that is not known.
func (s seat) terminalName() string {
	if owner := s.owner(); owner != 0 {
		if program := proc.Program(owner); program != "" && program != "." {
			return "a terminal of " + program
		}
	}
	return "a terminal"
}
