package hosts

import "github.com/topicline/topicline/cmd/internal/window/hook"

// Hooks describes how a host is told to run `topicline hook`.
type Hooks struct {
	hook.Dialect
	// File is where they go. It is empty for a host that has none.
	File string
	// Handler is the JSON of one hook, with %s for its command. It goes into a group under hooks.EVENT, beside the user's own.
	Handler string
	// AlwaysWaits names the events for which the host warns of a hook that is asynchronous.
	AlwaysWaits []string
	// Whole, if set, returns the text of File, which is then all ours. It gets the command, both for a shell and as arguments.
	Whole func(command string, args []string) string
	// Note is what a person must do before they run.
	Note string
}

const asyncHandler = `{"type": "command", "command": %s, "async": true}`
