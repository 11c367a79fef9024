// Package say prints messages on stderr in one voice.
package say

import (
	"fmt"
	"os"

	"github.com/topicline/topicline/cmd/internal/text/printable"
)

// Note prints text on stderr.
func Note(text string) { fmt.Fprint(os.Stderr, printable.Lines("topicline: ", text)) }

// Error prints err on stderr.
func Error(err error) { Note(err.Error()) }

// Warning prints on stderr something that did not stop the command, if err is not nil.
func Warning(err error) {
	if err != nil {
		fmt.Fprint(os.Stderr, printable.Lines("topicline: warning: ", err.Error()))
	}
}

// Once is for a loop that may meet the same trouble at every turn. It holds the last message.
type Once string

// Warning prints err unless it is nil, or the same as the one before.
func (o *Once) Warning(err error) {
	text := Once("")
	if err != nil {
		text = Once(err.Error())
	}
	if text != *o {
		Warning(err)
	}
	*o = text
}
