package hook

import (
	"bytes"
	"io"
	"os"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
)

const (
	transcriptTailBytes = 64 << 10
	// noAnswer stands for an error whose own words only the transcript has.
	noAnswer = "The turn ended without an answer."
)

// MayEndUntold reports whether a window's transcript can have news of which no hook would tell, such as an Esc or an API error.
func MayEndUntold(rec *roster.Record, f roster.Facts) bool {
	isOpen := f.Working || len(f.Dialogs()) > 0 || f.Ending.Said == noAnswer
	return rec.Transcript != "" && isOpen && !f.Closed
}

// ReadTranscript returns the latest such news, or else an event with no kind.
func ReadTranscript(rec *roster.Record, f roster.Facts, now roster.Moment) roster.Event {
	return DialectOf(rec.Source).Untold(tail(rec.Transcript, transcriptTailBytes), f, now)
}

// Untold returns the latest event in the end of a transcript that has come since the main agent's last hook.
func (d Dialect) Untold(transcript []byte, f roster.Facts, now roster.Moment) (latest roster.Event) {
	if d.record == nil {
		return latest
	}
	for line := range bytes.Lines(transcript) {
		record := gjson.ParseBytes(line)
		// A record that is followed by an older one was written before the clock was set back, and only seems to be recent.
		if latest.Turn == "" && !latest.At.Time.IsZero() && isOlder(record, latest.At.Time.Add(-time.Second)) {
			latest = roster.Event{}
		}
		e := d.record(record, f)
		isRecent := e.Turn != "" || e.At.Time.IsZero() || e.At.Time.After(f.Stepped.Time)
		if e.Kind != "" && isRecent {
			latest = e
		}
	}
	// The record has only the time of day. It takes its place after what is known of its turn,
	// and also after the hooks that are still on their way, unless the clock has been set meanwhile.
	written := latest.At.Time
	latest.IsRead = true
	latest.Turn = f.Turn
	latest.At = f.Stepped.Add(max(f.Listing.At.Sub(f.Stepped), 0) + 1)
	if latest.Call != "" {
		latest.At = f.Heard.Add(1) // The call can be a subagent's, and so later than any step of the main agent.
	}
	if written.IsZero() {
		return latest
	}
	if now.IsSteadySince(f.Stepped) && !written.After(now.Time) {
		latest.At.Awake = max(latest.At.Awake, now.Awake-now.Time.Sub(written))
	}
	latest.At.Time = written
	return latest
}

func isOlder(record gjson.Result, than time.Time) bool {
	at := record.Get("timestamp").Time()
	return !at.IsZero() && at.Before(than)
}

// written is an event at the time of a transcript's record.
func written(kind roster.Kind, record gjson.Result) roster.Event {
	at := record.Get("timestamp").Time()
	if at.IsZero() {
		return roster.Event{}
	}
	return roster.Event{Kind: kind, At: roster.Moment{Time: at}}
}

// awaitRecord reads a transcript until it has what is looked for, because a host can write it a moment after starting the hook.
func (in *Input) awaitRecord(path string, isIn func(transcript []byte) bool) bool {
	for try := 0; try < 30 && path != ""; try++ {
		// The record can also be longer than what was read, as that of a command with much output is.
		if isIn(in.readTail(path, transcriptTailBytes<<min(try, 5))) {
			return true
		}
		time.Sleep(10 * time.Millisecond)
	}
	return false
}

func tail(path string, size int64) []byte {
	f, info, err := files.Open(path, os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, _ := io.ReadAll(io.NewSectionReader(f, max(info.Size()-size, 0), size))
	return data
}
