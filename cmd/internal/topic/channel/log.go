package channel

import (
	"cmp"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/internal/files"
)

const maxLogBytes = 5 * files.MiB

// Append adds an event to a log channel's file, and returns that file.
func Append(c config.Channel, state string, e Event) (string, error) {
	path := cmp.Or(c.Path, paths.LogIn(state))
	line, err := printable.JSON(e)
	if err != nil {
		return path, err
	}
	return path, files.AppendLines(path, []byte(line+"\n"), maxLogBytes, files.WriterWait)
}
