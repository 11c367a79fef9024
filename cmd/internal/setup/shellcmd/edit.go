package shellcmd

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

type edit struct {
	span
	text string
}

func (c Call) apply(edits ...edit) string {
	text := c.text
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Or(b.start-a.start, b.end-a.end) })
	for _, e := range edits {
		text = text[:e.start] + e.text + text[e.end:]
	}
	return text
}

// remove takes out a word and the space before it.
func (c Call) remove(s span) edit {
	if s.start > 0 && c.text[s.start-1] == ' ' {
		s.start--
	}
	return edit{span: s}
}

// Moved returns the command with FastProgram at another path in the call's place.
func (c Call) Moved(path string) string { return c.apply(c.move(path), c.remove(c.subcommand)) }

// WithProgram returns the command with the same call of the program at another path.
func (c Call) WithProgram(path string) string { return c.apply(c.move(path)) }

func (c Call) move(path string) edit {
	at := c.program
	if strings.HasSuffix(c.text[:at.start], "& ") && at.start == len("& ") {
		at.start = 0
	}
	return edit{at, c.shell.Program(path)}
}

// Faster returns the command with FastProgram from the same folder, spelt as it was.
func (c Call) Faster() string {
	i := strings.LastIndex(c.source(c.program), "topicline")
	if c.IsFast() || i < 0 {
		return c.text
	}
	start := c.program.start + i
	return c.apply(edit{span{start, start + len("topicline")}, FastProgram}, c.remove(c.subcommand))
}

// WithFlag returns the command with a repeatable flag given exactly these values.
func (c Call) WithFlag(name string, values []string) string {
	var edits []edit
	var given []string
	end := max(c.program.end, c.subcommand.end)
	for i, arg := range c.Args {
		end = max(end, c.args[i].end)
		if arg == name && i+1 < len(c.Args) {
			edits, given = append(edits, c.remove(c.args[i]), c.remove(c.args[i+1])), append(given, c.Args[i+1])
		}
	}
	if slices.Equal(given, values) {
		return c.text
	}
	var added strings.Builder
	for _, value := range values {
		added.WriteString(" " + name + " " + c.shell.Quote(value))
	}
	return c.apply(append(edits, edit{span{end, end}, added.String()})...)
}

// Alone reports whether the command does nothing but the call.
func (c Call) Alone() bool { return len(c.file.Stmts) == 1 && c.file.Stmts[0] == c.stmt }

// IsPlain reports whether the command is the call alone, with nothing before its program and no redirection.
func (c Call) IsPlain() bool {
	return c.Alone() && len(c.stmt.Redirs) == 0 && strings.Trim(c.text[:c.program.start], "& ") == ""
}

// Replaced returns a command that does more than the call, with another in the call's place, or none.
func (c Call) Replaced(other string) string {
	call := spanOf(c.stmt.Cmd)
	if strings.HasPrefix(c.text, "& ") && call.start == len("& ") {
		call.start = 0
	}
	if other != "" {
		return c.apply(edit{call, c.group(other)})
	}
	own := span{min(call.start, spanOf(c.stmt).start), spanOf(c.stmt).end}
	if i := slices.Index(c.file.Stmts, c.stmt); i >= 0 && i+1 < len(c.file.Stmts) {
		return c.apply(edit{span: span{own.start, spanOf(c.file.Stmts[i+1]).start}})
	} else if i > 0 {
		return strings.TrimRight(c.apply(edit{span: own}), "; \n")
	}
	for node := range syntax.Preorder(c.file) {
		if pair, ok := node.(*syntax.BinaryCmd); ok && pair.Op == syntax.AndStmt && pair.X == c.stmt {
			return c.apply(edit{span: span{own.start, spanOf(pair.Y).start}})
		} else if ok && pair.Op == syntax.AndStmt && pair.Y == c.stmt {
			return c.apply(edit{span: span{spanOf(pair.X).end, own.end}})
		}
	}
	return c.apply(edit{call, "true"})
}

// group makes a command fit to stand where a simple one did.
func (c Call) group(command string) string {
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(command), "")
	if err == nil && len(file.Stmts) == 1 && len(file.Last)+len(file.Stmts[0].Comments) == 0 && !file.Stmts[0].Semicolon.IsValid() {
		if _, simple := file.Stmts[0].Cmd.(*syntax.CallExpr); simple && !strings.Contains(command, "\n") {
			return command
		}
	}
	if c.shell == PowerShell {
		return "& { " + command + " }"
	}
	return "sh -c " + c.shell.Quote(command)
}
