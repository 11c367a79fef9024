// Package base shows another program's status line above ours.
//
// That program may take seconds, and the host kills a run after one. So a
// render shows its last output, and a detached process refreshes that.
package base

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

const (
	// DefaultRefresh is how long an output is shown while the host's JSON stays the same.
	DefaultRefresh = 10 * time.Second
	// RefreshCommand is the hidden command whose arguments go to Refresh.
	RefreshCommand = "refresh-base"

	// firstWait lets a quick command show in a window's very first line.
	firstWait  = 400 * time.Millisecond
	maxWindows = 256
)

// A result is the last run in one window. Its file has a line each for the
// first three fields, and then the output.
type result struct {
	// input stands for the host's JSON and the width that the run had.
	input   string
	at      string // in Unix nanoseconds
	failure string
	output  string
}

func readResult(file string) (r result) {
	data, _ := files.Read(file, files.MiB)
	if fields := strings.SplitN(string(data), "\n", 4); len(fields) == 4 {
		r = result{fields[0], fields[1], fields[2], fields[3]}
	}
	return r
}

func (r result) write(file string) error {
	return files.Replace(file, []byte(strings.Join([]string{r.input, r.at, r.failure, r.output}, "\n")))
}

// A Line is a base line on its way to the screen.
type Line struct {
	file      string
	last      result
	waitUntil time.Time
	err       error
}

// Start finds the command's last output in the host's window, and starts a
// refresh if one is due and none is running.
func Start(site config.Site, host line.Host, command string, refresh time.Duration, now time.Time) *Line {
	l := &Line{file: filepath.Join(site.Cache, "base", files.Key(command, host.Session(), host.Folder(), site.Project), "output")}
	l.last = readResult(l.file)
	input := files.Key(host.WithoutTimers(), os.Getenv("COLUMNS"))
	at, _ := strconv.ParseInt(l.last.at, 10, 64)
	if l.last.input == input && now.Sub(time.Unix(0, at)).Abs() < refresh {
		return l
	}
	unlock, err := files.Lock(l.file, 0)
	if err == nil {
		unlock()
		err = proc.Detach([]byte(host), RefreshCommand, l.file, command, input, l.last.at)
		l.waitUntil = now.Add(firstWait)
	}
	if err != nil && !errors.Is(err, files.ErrLocked) {
		l.err = fmt.Errorf("cannot refresh the base line: %w", err)
	}
	return l
}

// Above returns ours with the base line's rows above it.
func (l *Line) Above(ours string) string {
	rows := strings.TrimRight(l.last.output, "\r\n")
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
	for l.last.at == "" && l.err == nil && time.Now().Before(l.waitUntil) {
		time.Sleep(5 * time.Millisecond)
		l.last = readResult(l.file)
	}
	if l.err == nil && l.last.failure != "" {
		return errors.New(l.last.failure)
	}
	return l.err
}
