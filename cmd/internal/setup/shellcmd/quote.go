// Package shellcmd writes, finds and edits the shell commands that run our programs.
package shellcmd

import (
	"path/filepath"
	"strings"

	"github.com/topicline/topicline/cmd/internal/text/shellword"
	"github.com/topicline/topicline/internal/proc"
)

// A Shell is a way of quoting.
type Shell int

// The shells that hosts run a status line or a hook with.
const (
	POSIX Shell = iota
	PowerShell
	// Cmd is cmd.exe, which has no way to quote a " or a %.
	Cmd
	// CmdOrPowerShell is for the hooks of a host that may use either.
	CmdOrPowerShell
)

// Current is the one that a host would use on this machine.
func Current() Shell {
	if proc.Shell()[0] == "powershell" {
		return PowerShell
	}
	return POSIX
}

// Quote makes one word of any text.
func (s Shell) Quote(text string) string {
	if s == Cmd {
		// Backslashes before the closing quote would escape it.
		return `"` + text + text[len(strings.TrimRight(text, `\`)):] + `"`
	}
	if s == PowerShell {
		// It takes curly apostrophes for quotes too.
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(text) + "'"
	}
	return shellword.Join(text)
}

// CanQuote reports whether Quote keeps a text as it is.
func (s Shell) CanQuote(text string) bool {
	return !strings.Contains(text, "\x00") && (s != Cmd || !strings.ContainsAny(text, "\"%\r\n"))
}

// Program writes a path as the first word of a command.
func (s Shell) Program(path string) string {
	path = filepath.ToSlash(path)
	if s != PowerShell {
		return s.Quote(path)
	}
	if strings.Trim(path, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:") == "" {
		return path
	}
	return "& " + s.Quote(path)
}
