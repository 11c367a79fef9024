package claude

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/topicline/topicline/internal/proc"
)

// A StatusCommand is a shell command that runs `topicline statusline`.
type StatusCommand struct {
	Program string
	// Args follow the word statusline.
	Args []string

	// These are the command's text: the program as written, and what is around it.
	before, word, after string
}

// ParseStatusCommand reports whether a command is ours, however it was written:
// by another release, by hand, or behind something like env.
func ParseStatusCommand(command string) (c StatusCommand, ours bool) {
	spans := regexp.MustCompile(`(?s)(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\;&|()])+`).FindAllStringIndex(command, -1)
	words := make([]string, len(spans))
	for i, span := range spans {
		parts, _ := shellquote.Split(command[span[0]:span[1]])
		words[i] = strings.Join(parts, "")
	}
	for i, word := range words {
		if !isProgram(word, "topicline") {
			continue
		}
		for j := i + 1; j < len(words); j++ {
			if words[j] == "statusline" {
				args := slices.Concat(words[i+1:j], words[j+1:])
				return StatusCommand{word, args, command[:spans[i][0]], command[spans[i][0]:spans[i][1]], command[spans[i][1]:]}, true
			}
		}
	}
	return c, false
}

func isProgram(path, name string) bool {
	return strings.TrimSuffix(filepath.Base(path), ".exe") == name
}

// ExpandedProgram is Program with a ~ or a variable filled in, as in a command written by hand.
func (c StatusCommand) ExpandedProgram() string {
	if strings.HasPrefix(c.word, "'") {
		return c.Program
	}
	if rest, found := strings.CutPrefix(c.Program, "~/"); found {
		return os.ExpandEnv("$HOME/" + rest)
	}
	return os.ExpandEnv(c.Program)
}

// Flag returns the value of a flag such as --base, or "".
func (c StatusCommand) Flag(name string) (value string) {
	for i, arg := range c.Args {
		if rest, found := strings.CutPrefix(arg, name+"="); found {
			value = rest
		} else if arg == name && i+1 < len(c.Args) {
			value = c.Args[i+1]
		}
	}
	return value
}

// running returns the command's text with the program at another path.
func (c StatusCommand) running(program string) string {
	if program = filepath.ToSlash(program); program == c.Program {
		program = c.word
	} else if strings.Trim(program, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:") != "" {
		if program = quote(program); c.before == "" && isPowerShell() {
			c.before = "& "
		}
	}
	return c.before + program + c.after
}

func isPowerShell() bool { return proc.Shell()[0] == "powershell" }

func quote(word string) string {
	if isPowerShell() {
		return "'" + strings.ReplaceAll(word, "'", "''") + "'"
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
