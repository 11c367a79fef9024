package hook

import (
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/roster"
)

// A Dialect is how one host speaks to its hooks. Each host has a file for its quirks.
// Those of Claude Code's list of windows are in package fleet.
type Dialect struct {
	// Source is the name under which its windows are listed.
	Source string
	// Events has a row for each hook to install.
	Events []Subscription
	// Profile is the folder of the host's settings.
	Profile string
	// ReadTail returns the end of a transcript. It reads the file, unless the host is simulated.
	ReadTail func(path string, size int64) []byte
	// PaneCure says how to make a window's terminal known, for a host that can hide it.
	PaneCure string

	// window tells which window a hook is about: its id, and the process with which it ends. The id is empty if that cannot be told.
	window func(r *roster.Roster, source string, in Input) (id string, pid int)
	// refine, if set, adds what the host tells in its own way. It returns false for input that is no event.
	refine func(in *Input, f fields, profile string) bool
	// record, if set, reads one line of the host's transcript, for what no hook tells.
	// An event that names its turn, or has no time, applies whenever it was written.
	record func(record gjson.Result, f roster.Facts) roster.Event
	// beganUntold, if set, reports whether a transcript shows that the person began a turn in a way of which no hook tells.
	beganUntold func(transcript []byte, turn string) bool
}

// A Subscription is one of a host's events, with the pattern for the tools or notifications that matter.
type Subscription struct {
	Name, Matcher string
	Kind          roster.Kind
}

var dialects = []func() Dialect{claude, codex, gemini, qwen, copilot, opencode}

// DialectOf returns the dialect of a source. It has no events if the source has no hooks.
func DialectOf(source string) Dialect {
	for _, describe := range dialects {
		if d := describe(); d.Source == source {
			d.ReadTail = tail
			return d
		}
	}
	return Dialect{Source: source}
}

// starter is the window of a host that runs its hooks from the window's own process.
func starter(*roster.Roster, string, Input) (id string, pid int) { return byProcess(roster.Starter()) }

func byProcess(pid int) (string, int) {
	if pid <= 0 {
		return "", 0
	}
	return strconv.Itoa(pid), pid
}
