package shellcmd

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// FastProgram is the program that only draws.
const FastProgram = "topicline-statusline"

// wrappers run the command that their arguments name.
var wrappers = []string{"env", "exec", "command", "nice", "nohup", "timeout", "stdbuf", "ionice"}

// A Call is the place in a command that runs our status line.
type Call struct {
	// Program has ~ and variables filled in, and so do Args, which are the status line's own.
	Program string
	Args    []string
	// IsGuarded is set for a hook that was written by Hook.Command.
	IsGuarded bool

	shell Shell
	text  string
	file  *syntax.File
	stmt  *syntax.Stmt
	// program is the word as written, and subcommand the word statusline, if there is one.
	program, subcommand span
	args                []span
}

type span struct{ start, end int }

func spanOf(node syntax.Node) span { return span{int(node.Pos().Offset()), int(node.End().Offset())} }

// Find reports whether a command runs our status line, however that was
// written. Our name in another program's arguments does not count.
func (s Shell) Find(command string) (c Call, found bool) { return s.find(command, "statusline") }

func (s Shell) find(command, subcommand string) (c Call, found bool) {
	source := command
	if rest, isCall := strings.CutPrefix(command, "& "); isCall {
		source = "  " + rest // PowerShell's way to run a quoted path
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return c, false
	}
	for node := range syntax.Preorder(file) {
		if stmt, ok := node.(*syntax.Stmt); ok {
			c = Call{shell: s, text: command, file: file, stmt: stmt}
			if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && c.read(call.Args, subcommand) {
				return c, true
			}
		}
	}
	return Call{}, false
}

func (c *Call) read(words []*syntax.Word, subcommand string) bool {
	isOurs := func(word *syntax.Word) bool { return c.name(word) == "topicline" || c.name(word) == FastProgram }
	at := slices.IndexFunc(words, isOurs)
	if at < 0 || at > 0 && !slices.Contains(wrappers, c.name(words[0])) {
		return false
	}
	// In `env other topicline statusline`, the program is other.
	for _, word := range words[min(1, at):at] {
		text := c.value(word)
		isOption := strings.ToUpper(text) == text || strings.ContainsAny(text, "=0123456789") || text[0] == '-'
		if !isOption && !slices.Contains(wrappers, c.name(word)) {
			return false
		}
	}
	c.Program, c.program = c.value(words[at]), spanOf(words[at])
	ours, isValue := c.name(words[at]) == FastProgram, false
	for _, word := range words[at+1:] {
		switch text := c.value(word); {
		case ours || isValue || strings.HasPrefix(text, "-"):
			c.Args, c.args = append(c.Args, text), append(c.args, spanOf(word))
			isValue = !isValue && !strings.Contains(text, "=")
		case text == subcommand:
			ours, c.subcommand = true, spanOf(word)
		default:
			return false
		}
	}
	return ours
}

func (c *Call) source(s span) string { return c.text[s.start:s.end] }

// name is the file name in a word, without .exe.
func (c *Call) name(word *syntax.Word) string {
	path := c.value(word)
	return strings.TrimSuffix(path[strings.LastIndexAny(path, `/\`)+1:], ".exe")
}

func (c *Call) value(word *syntax.Word) string {
	text := c.source(spanOf(word))
	if len(text) > 2 && text[1:3] == `:\` {
		return text // A bare Windows path, whose backslashes are no escapes.
	}
	if c.shell == Cmd {
		return strings.Trim(text, `"`)
	}
	if c.shell == PowerShell && len(text) > 1 && text[0] == '\'' && text[len(text)-1] == '\'' {
		return strings.NewReplacer("''", "'", "‘‘", "‘", "’’", "’").Replace(text[1 : len(text)-1])
	}
	// Git Bash sets HOME where Windows has none.
	home, _ := os.UserHomeDir()
	env := expand.ListEnviron(append([]string{"HOME=" + home}, os.Environ()...)...)
	fields, err := expand.Fields(
		&expand.Config{Env: env, CmdSubst: func(io.Writer, *syntax.CmdSubst) error { return nil }, ProcSubst: refuseProcess},
		word,
	)
	if err != nil || len(fields) == 0 {
		return text
	}
	return strings.Join(fields, " ")
}

func refuseProcess(*syntax.ProcSubst) (string, error) { return "", errors.ErrUnsupported }

// IsFast reports whether the call is to FastProgram.
func (c Call) IsFast() bool { return c.subcommand == span{} }

// Flag returns the value of a flag such as --base, or "".
func (c Call) Flag(name string) (value string) {
	for i, arg := range c.Args {
		if rest, found := strings.CutPrefix(arg, name+"="); found {
			value = rest
		} else if arg == name && i+1 < len(c.Args) {
			value = c.Args[i+1]
		}
	}
	return value
}
