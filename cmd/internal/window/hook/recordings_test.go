package hook

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/test"
)

var recorded = []string{"codex", "gemini", "qwen", "copilot", "opencode"}

// A recording has a line for each step that a person took in a real host, each hook, and each record of a transcript that matters.
func recording(source string) (lines []gjson.Result) {
	for line := range bytes.Lines(test.Must(os.ReadFile("testdata/" + source + ".jsonl"))) {
		lines = append(lines, gjson.ParseBytes(line))
	}
	return lines
}

// replay returns the windows as each step has left them, with the shell commands that have ended.
func replay(source string) string {
	var out strings.Builder
	lines := recording(source)
	d := DialectOf(source)
	d.Profile = "/home/u/." + source
	var now roster.Moment
	writtenBy := func(at time.Time, path string) (transcript []byte) {
		for _, line := range lines {
			if line.Get("transcript").Str == filepath.ToSlash(path) && line.Get("ms").Int() < at.UnixMilli() {
				transcript = append(transcript, line.Get("record").Raw+"\n"...)
			}
		}
		return transcript
	}
	// A hook waits a moment for its record.
	d.ReadTail = func(path string, _ int64) []byte { return writtenBy(now.Time.Add(20*time.Millisecond), path) }
	pid := 1
	r := &roster.Roster{FindProcess: func(other int) (proc.Process, bool) { return proc.Process{PID: other, Start: "1"}, other == pid }}
	step := ""
	endStep := func() {
		r.Tidy(now)
		for _, rec := range r.Records {
			if f := rec.Facts(); MayEndUntold(rec, f) {
				if e := d.Untold(writtenBy(now.Time, rec.Transcript), f, now); e.Kind != "" {
					rec.Add(e)
				}
			}
		}
		var windows []string
		for _, w := range r.Windows(now) {
			windows = append(windows, strings.TrimSpace(filepath.Base(w.Folder)+" "+cmp.Or(string(w.Reason), w.State)+" "+w.Words()))
		}
		if step != "" {
			fmt.Fprintf(&out, "%s: %s\n", step, cmp.Or(strings.Join(windows, " | "), "none"))
		}
	}
	for _, line := range lines {
		now.Time = time.UnixMilli(line.Get("ms").Int())
		now.Awake = now.Time.Sub(time.UnixMilli(lines[0].Get("ms").Int())) + time.Hour
		if next := line.Get("step").Str; next != "" {
			endStep()
			step = next
			if step == "start" || step == "kill" {
				pid++
			}
		}
		in, ok := d.Parse(line.Get("event").Str, []byte(line.Get("input").Raw), now)
		if !ok {
			continue
		}
		id := fmt.Sprint(pid)
		if in.isSession {
			id = in.Session
		}
		d.Note(r, r.Record(source, id, pid), in)
		if run := in.Run; run.Command != "" {
			fmt.Fprintf(&out, "  %q in %q: status %d, output %q\n", run.Command, filepath.ToSlash(run.StartFolder), run.Status, run.Output)
		}
	}
	endStep()
	return out.String()
}

func TestWhatTheOtherHostsReallySend(t *testing.T) {
	for _, source := range recorded {
		test.Equal(t, "the windows of "+source, replay(source), string(test.Must(os.ReadFile("testdata/"+source+".txt"))))
	}
}

func FuzzInput(f *testing.F) {
	for _, source := range recorded {
		for _, line := range recording(source)[:40] {
			f.Add(source, line.Get("event").Str, []byte(line.Get("input").Raw))
		}
	}
	for line := range bytes.Lines(test.Must(os.ReadFile("testdata/claude-code.jsonl"))) {
		f.Add("claude-code", "", line)
	}
	f.Fuzz(func(t *testing.T, source, name string, input []byte) {
		d := DialectOf(source)
		d.ReadTail = func(string, int64) []byte { return input }
		// Without a path no hook waits for a transcript.
		input = bytes.ReplaceAll(input, []byte("transcript"), []byte("other"))
		if in, ok := d.Parse(name, input, roster.Now()); ok {
			if said := in.Tool + in.Text; strings.ContainsFunc(said, unicode.IsControl) || len(said) > 8<<10 {
				t.Errorf("%q", said)
			}
		}
	})
}
