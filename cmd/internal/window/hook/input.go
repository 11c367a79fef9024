package hook

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/cmd/internal/window/words"
)

// Input is what one call of a hook has told.
type Input struct {
	roster.Event
	// Cwd is the folder that the host has named.
	Cwd, Transcript, Title string
	// Run is the shell command that a tool has run, if any.
	Run checks.Run

	// isSession is set if the window is one of several that a process can have.
	isSession bool
	// attach is the command that opens a window whose process has no terminal.
	attach   []string
	readTail func(path string, size int64) []byte
}

const maxIDBytes, maxPathBytes = 128, 4096

// fields are those at the top of a hook's input.
type fields map[string]gjson.Result

// text is that of the first of the named fields that has any.
func (f fields) text(names ...string) (text string) {
	for _, name := range names {
		text = cmp.Or(text, f[name].Str)
	}
	return text
}

func (f fields) id(names ...string) string { return shortID(f.text(names...)) }

func shortID(id string) string { return fmt.Sprintf("%.*s", maxIDBytes, id) }

func shortPath(path string) string { return fmt.Sprintf("%.*s", maxPathBytes, path) }

// Parse reads a hook's input, in which all hosts borrow the field names of Claude Code.
// name is the event's, for a host whose input does not say. ok is false for anything that is no known event.
func (d Dialect) Parse(name string, input []byte, at roster.Moment) (in Input, ok bool) {
	f := fields(gjson.ParseBytes(input).Map())
	name = cmp.Or(name, f.text("hook_event_name"))
	i := slices.IndexFunc(d.Events, func(s Subscription) bool { return s.Name == name })
	if i < 0 || len(f) == 0 {
		return in, false
	}
	in = Input{Cwd: shortPath(f.text("cwd")), Transcript: shortPath(f.text("transcript_path"))}
	in.Title = roster.ShortTitle(f.text("session_title"))
	in.readTail = d.ReadTail
	in.Event = roster.Event{
		Kind: d.Events[i].Kind, At: at, Session: f.id("session_id", "sessionId"), Turn: f.id("prompt_id", "turn_id"), Agent: f.id("agent_id"),
	}
	// A host that stamps its events knows their order better than the starts of the hooks tell it.
	stamp := f["timestamp"].Time()
	if f["timestamp"].Type == gjson.Number {
		stamp = time.UnixMilli(f["timestamp"].Int())
	}
	if lag := at.Time.Sub(stamp); lag > 0 && lag < 5*time.Second {
		in.At = at.Add(-lag)
	}
	switch in.Kind {
	case roster.SessionEnd:
		if reason := f.text("reason"); reason == "clear" || reason == "resume" {
			in.Kind = roster.SessionReset
		}
	case roster.Prompt:
		in.Digest = digest(f.text("prompt"))
	case roster.ToolStart, roster.Dialog, roster.DialogEnd, roster.ToolEnd:
		in.Call = f.id("tool_use_id")
		in.Tool = words.Short(f.id("tool_name"))
		in.Text = subjectOf(f["tool_input"], in.Cwd)
	case roster.TurnEnd:
		in.readClosing(f.text("last_assistant_message"))
	case roster.TurnFailure:
		in.Text = apiMessage(f.text("last_assistant_message", "error_details", "error"))
	}
	if d.refine != nil && !d.refine(&in, f, d.Profile) {
		return in, false
	}
	if in.Kind == roster.Dialog && in.Asks {
		if whole := allQuestions(f["tool_input"]); whole != in.Text {
			in.Whole = whole
		}
	}
	if in.Agent != "" || d.record == nil {
		in.Transcript = ""
	}
	isAboutSubagent := in.Kind == roster.SubagentStart || in.Kind == roster.SubagentEnd
	return in, in.Agent != "" || !isAboutSubagent
}

func (in *Input) readClosing(message string) {
	closing := words.Read(message)
	in.Text = closing.Said
	in.Asks = closing.Asks
	in.Whole = closing.Whole
}

// digest stands for a prompt. It takes only the start, because a host cuts the prompts that it lists as scheduled.
func digest(prompt string) string {
	prompt = strings.TrimSpace(prompt)
	sum := fnv.New64a()
	sum.Write([]byte(prompt[:min(len(prompt), 200)]))
	return strconv.FormatUint(sum.Sum64(), 36)
}

// subjectOf returns what a tool is used on, such as its command or its file.
func subjectOf(toolInput gjson.Result, cwd string) string {
	f := fields(toolInput.Map())
	if file := f.text("file_path", "notebook_path"); file != "" {
		return shortFile(file, cwd)
	}
	return words.Short(f.text("command", "url", "pattern", "query", "path", "description"))
}

func shortFile(file, cwd string) string {
	if inside, err := filepath.Rel(cwd, shortPath(file)); err == nil && filepath.IsLocal(inside) {
		file = inside
	}
	return words.Short(file)
}

// apiMessage returns an error's own words. Some hosts pass on the whole body of the API's answer.
func apiMessage(text string) string {
	return words.Short(cmp.Or(gjson.Get(text, "message").Str, gjson.Get(text, "error.message").Str, text))
}
