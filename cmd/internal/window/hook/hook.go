// Package hook takes in what a host tells its hooks.
package hook

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/terminal"
	"github.com/topicline/topicline/internal/files"
)

// maxInputBytes has room for a tool's whole output, which the input repeats.
const maxInputBytes = 16 * files.MiB

// Handle notes an event in its window's record, and then publishes the checks that it tells of.
func Handle(p paths.Paths, d Dialect, in Input) (err error) {
	var rec *roster.Record
	if id, _ := d.window(new(roster.Roster), d.Source, in); id != "" {
		_, err = roster.Update(p, func(r *roster.Roster) {
			id, pid := d.window(r, d.Source, in)
			rec = r.Record(d.Source, id, pid)
			d.Note(r, rec, in)
			notePlace(rec, in)
		})
	}
	var f roster.Facts
	if rec != nil {
		f = rec.Facts()
		in.Run.Window = rec.Source + " " + rec.ID
		in.Run.StartFolder = cmp.Or(in.Run.StartFolder, f.StartFolder(in.Call))
	}
	switch {
	case in.Run.Command != "":
		return errors.Join(err, checks.Publish(p, in.Cwd, in.Run, in.At.Time))
	case rec == nil:
		return nil
	case in.Kind == roster.TurnEnd || in.Kind == roster.TurnFailure:
		return errors.Join(err, checks.TurnEnded(p, in.Run.Window))
	case f.Closed && p.WindowFolder(rec.Number()) != "":
		return errors.Join(err, os.RemoveAll(p.WindowFolder(rec.Number())))
	default:
		return err
	}
}

// notePlace adds where the window is. A tool's folder can be anywhere, so the checkout is looked up only between turns.
func notePlace(rec *roster.Record, in Input) {
	rec.Terminal = terminal.Variables()
	isBetweenTurns := in.Kind == roster.SessionStart || in.Kind == roster.Prompt || in.Kind == roster.TurnEnd
	if in.Agent == "" && (isBetweenTurns || rec.Worktree == "") {
		rec.WorksIn(in.Cwd)
	}
}

// Note adds what a hook has told to the record of its window.
func (d Dialect) Note(r *roster.Roster, rec *roster.Record, in Input) {
	rec.Profile = d.Profile
	if in.isSession {
		rec.IsSession = true
		rec.Attach = in.attach
	}
	rec.Transcript = cmp.Or(in.Transcript, rec.Transcript)
	if in.Kind == roster.SessionReset {
		rec.Title = ""
	}
	rec.Title = cmp.Or(in.Title, rec.Title)
	if in.Agent == "" {
		rec.Folder = cmp.Or(rec.Folder, in.Cwd)
	}
	f := rec.Facts()
	// Only a person answers a question, so it matters who began a turn that has had no prompt.
	hasNoPrompt := in.Agent == "" && in.Kind != roster.Prompt && in.Turn != "" && in.Turn != f.Turn
	mayAnswer := hasNoPrompt && f.Question.Reason != "" && d.beganUntold != nil
	if mayAnswer && d.beganUntold(d.ReadTail(rec.Transcript, transcriptTailBytes), in.Turn) {
		rec.Add(roster.Event{Kind: roster.Prompt, At: in.At.Add(-1), Session: in.Session, Turn: in.Turn})
	}
	// A window that was closed after Esc has not ended in the middle of a turn.
	if in.Kind == roster.SessionEnd && MayEndUntold(rec, f) {
		if e := d.Untold(d.ReadTail(rec.Transcript, transcriptTailBytes), f, in.At); e.Kind != "" {
			rec.Add(e)
		}
	}
	r.Note(rec, in.Event)
}

// ReadInput returns the first JSON value on stdin, or nil. A host may keep stdin open, so it waits only so long for that.
func ReadInput(stdin io.Reader) []byte {
	read := make(chan []byte, 1)
	go func() {
		input := bufio.NewReader(io.LimitReader(stdin, maxInputBytes))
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
