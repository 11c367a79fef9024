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
