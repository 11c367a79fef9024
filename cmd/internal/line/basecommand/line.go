// Package basecommand shows another program's status line above ours.
//
// That program may take seconds, and the host kills a run after one. So a
// render shows its last output, and a detached process refreshes that.
package basecommand

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/refresh"
	"github.com/topicline/topicline/internal/task"
)

const (
	// DefaultRefresh is how long an output is shown while the host's JSON stays the same.
	DefaultRefresh = 10 * time.Second

	// firstWait lets a quick command show in a window's very first line.
	firstWait  = 400 * time.Millisecond
	maxWindows = 256

	// variable lists the base commands that this process is running under.
	variable = "TOPICLINE_BASE"
)

// Inside reports whether this process was started by a base command. The
// topics are then drawn by the status line above it, and must not show twice.
func Inside() bool { return os.Getenv(variable) != "" }

// A Line is a base line on its way to the screen. The zero Line is none.
type Line struct {
	slot      refresh.Slot
	last      refresh.Result
	waitUntil time.Time
	err       error
}

// Start finds the command's last output in the host's window, and starts a
// refresh if one is due and none is running.
func Start(p paths.Paths, host hostjson.Host, command string, every time.Duration, now time.Time) Line {
	if Inside() && strings.Contains(os.Getenv(variable), files.Key(command)) {
		return Line{} // The command has come round to itself.
	}
	l := Line{slot: refresh.Slot(filepath.Join(p.Cache, "base", files.Key(command, host.Session(), host.Folder(), p.Project)))}
	l.last = l.slot.Last()
	if input := input(host); l.last.Due(input, every, now) && !l.slot.Running() {
		columns, rows := proc.TerminalSize()
		request := refresh.Request{
			Task:  task.BaseLine,
			Args:  []string{command, strconv.Itoa(columns), strconv.Itoa(rows)},
			Stdin: []byte(host),
			Input: input,
		}
		if err := l.slot.Start(l.last, request, now); err != nil {
			l.err = fmt.Errorf("cannot refresh the base line: %w", err)
		}
		l.waitUntil = now.Add(firstWait)
	}
	return l
}

func input(host hostjson.Host) string { return files.Key(host.WithoutTimers(), os.Getenv("COLUMNS")) }

// Above returns ours with the base line's rows above it.
func (l Line) Above(ours string) string {
	rows := strings.TrimRight(l.last.Output, "\r\n")
	if rows == "" || ours == "" {
		return rows + ours
	}
	// A colour that the base left on must not run into our rows.
	if i := strings.LastIndex(rows, "\x1b["); i >= 0 && !strings.HasPrefix(rows[i:], "\x1b[0m") {
		ours = "\x1b[0m" + ours
	}
	return rows + "\n" + ours
}

// Wait gives a window's first run a moment, and says why the last run failed, if it did.
func (l *Line) Wait() error {
	for l.last.At.IsZero() && l.err == nil && time.Now().Before(l.waitUntil) {
		time.Sleep(5 * time.Millisecond)
		l.last = l.slot.Last()
	}
	if l.err == nil && l.last.Failure != "" {
		return errors.New(l.last.Failure)
	}
	return l.err
}
