package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/topicline/topicline/cmd/internal/text/printable"
)

// stdout remembers a failed write, so that no command ends well with its output lost.
var stdout = new(checkedWriter)

type checkedWriter struct{ err error }

func (w *checkedWriter) Write(p []byte) (n int, err error) {
	if len(p) > 0 {
		n, err = os.Stdout.Write(p)
		w.err = cmp.Or(w.err, err)
	}
	return n, err
}

// printLine prints nothing for an empty line, not even its line break.
func printLine(text string) {
	if text != "" {
		fmt.Fprintln(stdout, text)
	}
}

func printJSON(v any) error {
	text, err := printable.JSON(v)
	printLine(text)
	return err
}

// terminalSize is zero if stdout is no terminal.
func terminalSize() (columns, rows int) {
	columns, rows, _ = term.GetSize(int(os.Stdout.Fd()))
	return columns, rows
}

// untilInterrupted ends with Ctrl-C or SIGTERM, for a command that then has a last thing to do.
func untilInterrupted() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}

// redraw prints a screen whenever it differs from the last: in place on a terminal, and else after it.
func redraw(screen func(columns int) string) error {
	ctx, stop := untilInterrupted()
	defer stop()
	if columns, _ := terminalSize(); columns > 0 {
		fmt.Fprint(stdout, printable.EnterScreen)
		defer fmt.Fprint(stdout, printable.LeaveScreen)
	}
	for last := "\x00"; stdout.err == nil; {
		columns, rows := terminalSize()
		text := screen(columns)
		if lines := strings.SplitAfter(text, "\n"); rows > 1 && len(lines) > rows {
			text = strings.Join(lines[:rows-1], "") + fmt.Sprintf("… and %d more", len(lines)-rows)
		}
		if text != last && columns > 0 {
			fmt.Fprint(stdout, "\x1b[H", strings.ReplaceAll(text, "\n", "\x1b[K\n"), "\x1b[J")
		} else if text != last {
			fmt.Fprintln(stdout, text)
		}
		last = text
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(250 * time.Millisecond):
		}
	}
	return nil
}
