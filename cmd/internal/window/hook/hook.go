// Package hook takes in what a host tells its hooks.
package hook

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/cmd/internal/window/jump"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

// MaxInputBytes has room for a tool's whole output, which the input repeats.
const MaxInputBytes = 16 * files.MiB

// Handle notes an event in its window's record, and publishes the checks that it tells of.
func Handle(p paths.Paths, d Dialect, e Event) error {
	var err error
	if e.Command.Command != "" {
		err = checks.Publish(p, e.Folder, e.Command, e.At)
	}
	pid := d.window()
	if pid <= 0 {
		return err
	}
	isClosed := false
	_, rosterErr := roster.Update(p, time.Now(), func(r *roster.Roster) {
		pid = cmp.Or(d.holderOf(r, e.Session), pid)
		w := r.Window(d.Source, strconv.Itoa(pid), pid)
		w.Profile, w.Terminal, w.Transcript = d.Profile, jump.Whereabouts(), cmp.Or(e.Transcript, w.Transcript)
		if w.Listing.State == "" && e.Subagent == "" {
			w.Folder = cmp.Or(w.Folder, e.Folder)
		}
		e.apply(w)
		isClosed = w.Turn.Phase == roster.Closed
	})
	if folder := p.WindowFolder(pid); isClosed && folder != "" {
		err = errors.Join(err, os.RemoveAll(folder))
	}
	return errors.Join(err, rosterErr)
}

func (d Dialect) window() int {
	if d.PID == "" {
		return roster.Starter()
	}
	pid, _ := strconv.ParseInt(os.Getenv(d.PID), 10, 32)
	return int(pid)
}

// holderOf returns the window above this process that has a session, or zero. Qwen Code runs some hooks through a helper process.
func (d Dialect) holderOf(r *roster.Roster, session string) int {
	if d.PID != "" || session == "" {
		return 0
	}
	for _, a := range proc.Ancestors(os.Getppid()) {
		holds := func(w *roster.Window) bool {
			return w != nil && w.Source == d.Source && w.PID == a.PID && w.Turn.Session == session
		}
		if slices.ContainsFunc(r.Windows, holds) {
			return a.PID
		}
	}
	return 0
}

// ReadInput returns the first JSON value on stdin, or nil. A host may keep stdin open, so it waits only so long for that.
func ReadInput(stdin io.Reader) []byte {
	read := make(chan []byte, 1)
	go func() {
		input := bufio.NewReader(io.LimitReader(stdin, MaxInputBytes))
		if start, _ := input.Peek(len(files.BOM)); string(start) == files.BOM {
			_, _ = input.Discard(len(start))
		}
		var value json.RawMessage
		_ = json.NewDecoder(input).Decode(&value) // What is no JSON is no event.
		read <- value
	}()
	select {
	case value := <-read:
		return value
	case <-time.After(5 * time.Second):
		return nil
	}
}
