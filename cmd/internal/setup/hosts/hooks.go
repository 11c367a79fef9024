package hosts

import (
	"runtime"

	"github.com/topicline/topicline/cmd/internal/setup/shellcmd"
	"github.com/topicline/topicline/cmd/internal/window/hook"
)

// Hooks describes how a host is told to run `topicline hook`.
type Hooks struct {
	hook.Dialect
	// File is where they go. It is empty for a host that has none.
	File string
	// Handler is the JSON of one hook, with %s for its command. It goes into a group under hooks.EVENT, beside the user's own.
	Handler string
	// AlwaysWaits names the events for which the host warns of a hook that is asynchronous.
	AlwaysWaits []string
	// OnWindows is the shell that runs them there.
	OnWindows shellcmd.Shell
	// Whole, if set, returns the text of File, which is then all ours.
	Whole func(shellcmd.Hook) string
	// Note is what a person must do before they run.
	Note string
}

const asyncHandler = `{"type": "command", "command": %s, "async": true}`

// Shell is what the host runs its hooks with on this system.
func (h Hooks) Shell() shellcmd.Shell {
	if runtime.GOOS == "windows" {
		return h.OnWindows
	}
	return shellcmd.POSIX
}
