package shellcmd

import (
	"path/filepath"
	"regexp"
	"strings"
)

// A Hook is a call of `topicline hook`.
type Hook struct {
	Program string
	// Args are plain words, which no shell needs quoted.
	Args []string
	// Env has settings of the form NAME=VALUE.
	Env []string
	// Answers is set if the host reads what it prints.
	Answers bool
	// MustSucceed is set if the host blocks on any exit status but 0, even a silent one.
	MustSucceed bool
}

// Words returns the call for a host that needs no shell.
func (h Hook) Words() []string {
	words := append([]string{h.Program}, h.Args...)
	for _, setting := range h.Env {
		words = append(words, "--env", setting)
	}
	return words
}

// Command writes the call so that the host hears of no error, also if the program is gone, damaged or too old to know it.
func (h Hook) Command(s Shell) string {
	if s == CmdOrPowerShell {
		// To PowerShell, all between --% and | is text. cmd.exe has left before it comes to the rest.
		return "echo --% >nul & " + h.forCmd() + " & exit 0 & rem | Out-Null; " + h.Command(PowerShell)
	}
	program, args := s.Program(h.Program), " "+strings.Join(h.Args, " ")
	for _, setting := range h.Env {
		args += " --env " + s.Quote(setting)
	}
	return h.guard(s, program, args)
}

func (h Hook) guard(s Shell, program, args string) string {
	silence := " >/dev/null 2>&1"
	switch {
	case s == PowerShell && h.Answers:
		silence = " 2>$null"
	case s == PowerShell:
		silence = " *>$null"
	case h.Answers:
		silence = " 2>/dev/null"
	}
	switch {
	case s == PowerShell:
		return "try { " + program + args + silence + " } catch {}; exit 0"
	case h.MustSucceed:
		return program + args + silence + " || true"
	default:
		// With exec the shell becomes the program, where `|| true` would cost every hook a second process.
		return "test ! -x " + program + " || exec " + program + args + silence
	}
}

// forCmd uses no double quotes, because hosts put a backslash before each, which cmd.exe does not understand.
// Its commands cd and set take spaces without them.
func (h Hook) forCmd() string {
	escape := strings.NewReplacer("^", "^^", "&", "^&", "(", "^(", ")", "^)", "<", "^<", ">", "^>").Replace
	folder, name := filepath.Split(filepath.ToSlash(h.Program))
	var command strings.Builder
	for _, setting := range h.Env {
		command.WriteString("set " + escape(setting) + "& ")
	}
	command.WriteString("cd /d " + escape(strings.ReplaceAll(folder, "/", `\`)) + ". 2>nul & (if errorlevel 1 exit 0) & ")
	return command.String() + `.\` + name + " " + strings.Join(h.Args, " ") + " >nul 2>&1"
}

// guards match what Command writes around a call. They keep the call, and what a user has added after it.
var guards = map[Shell]string{
	POSIX:      `(?s)^test ! -x .+? \|\| exec (.+?) >/dev/null 2>&1(.*)$`,
	PowerShell: `(?s)^(?:echo --% .* rem \| Out-Null; )?try \{ (.+?) \*>\$null \} catch \{\}; exit 0(.*)$`,
}

// FindHook is Find for `topicline hook`. The call knows nothing of what Command has written around it.
func (s Shell) FindHook(command string) (c Call, found bool) {
	if s == CmdOrPowerShell {
		s = PowerShell
	}
	isGuarded := false
	for shell, guard := range guards {
		if parts := regexp.MustCompile(guard).FindStringSubmatch(command); parts != nil {
			s = shell
			command = parts[1] + parts[2]
			isGuarded = true
			break
		}
	}
	c, found = s.find(command, "hook")
	c.IsGuarded = isGuarded
	return c, found && !c.IsFast()
}

// IsAsInstalled reports whether a hook's command is one that an install writes, and so nobody's own.
func (c Call) IsAsInstalled() bool {
	written := strings.TrimLeft(c.source(c.program), `'"`)
	isAbsolute := strings.HasPrefix(written, "/") || strings.Index(written, ":/") == 1
	return c.IsPlain() && isAbsolute
}

// Guarded is Hook.Command for a call that keeps its spelling. ok is false for one that does more, or whose program is looked for on PATH.
func (c Call) Guarded() (command string, ok bool) {
	if !c.IsPlain() || !strings.Contains(c.Program, "/") {
		return "", false
	}
	return Hook{}.guard(c.shell, c.text[:c.program.end], c.text[c.program.end:spanOf(c.stmt.Cmd).end]), true
}
