package checks

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxCommandBytes bounds the parser's recursion. A longer command writes a file, and runs no check.
const maxCommandBytes = 64 << 10

// A finding is what a command line says of one check in it.
type finding struct {
	// passes is set if the line cannot succeed unless the check has, and fails if only the check can have made it fail.
	passes, fails bool
	// folders are those that the line changes into before the check.
	folders []string
}

// An analysis walks one command line.
type analysis struct {
	patterns map[string][]string
	found    map[string]finding
	folders  []string
	// culprits has an entry for each command whose failure would be the line's: its check's name, or "".
	culprits []string
	// opaque is set by whatever can change the line's status behind the scenes, such as a trap.
	opaque, pipefail bool
}

// A position says how a command's status bears on that of the whole line.
type position struct {
	// needed is set if the line succeeds only once the command has, and decisive if its failure can be the line's.
	needed, decisive bool
}

// analyse finds the checks that a command line runs, by their names.
func analyse(command string, patterns map[string][]string) map[string]finding {
	a := &analysis{patterns: patterns, found: map[string]finding{}}
	a.script(command, position{true, true})
	for name, f := range a.found {
		isOnlyCulprit := len(a.culprits) > 0 && !slices.ContainsFunc(a.culprits, func(culprit string) bool { return culprit != name })
		f.passes, f.fails = f.passes && !a.opaque, isOnlyCulprit && !a.opaque
		a.found[name] = f
	}
	return a.found
}

func (a *analysis) script(text string, at position) {
	if len(text) > maxCommandBytes {
		return
	}
	if file, err := syntax.NewParser().Parse(strings.NewReader(text), ""); err == nil {
		a.statements(file.Stmts, at)
	}
}

func (a *analysis) statements(all []*syntax.Stmt, at position) {
	for i, s := range all {
		if i == len(all)-1 {
			a.statement(s, at)
		} else {
			a.statement(s, position{})
		}
	}
}

func (a *analysis) statement(s *syntax.Stmt, at position) {
	if s.Negated || s.Background || s.Coprocess {
		at = a.hide(at)
	}
	switch c := s.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		a.within(c)
		a.call(c.Args, at)
	case *syntax.DeclClause:
		a.within(c)
	case *syntax.BinaryCmd:
		left, right := at, at
		switch {
		case c.Op == syntax.OrStmt:
			left, right.needed = position{}, false
		case c.Op != syntax.AndStmt && !a.pipefail:
			left = position{}
		}
		a.statement(c.X, left)
		a.statement(c.Y, right)
	case *syntax.Block:
		a.statements(c.Stmts, at)
	case *syntax.Subshell:
		defer func(folders []string, pipefail bool) { a.folders, a.pipefail = folders, pipefail }(a.folders, a.pipefail)
		a.statements(c.Stmts, at)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			a.statement(c.Stmt, at)
		}
	case *syntax.FuncDecl:
		a.opaque = true
	default:
		a.hide(at)
		a.within(c)
	}
}

// hide notes that something other than a check can fail the line, and returns the position of what is inside it.
func (a *analysis) hide(at position) position {
	if at.decisive {
		a.culprits = append(a.culprits, "")
	}
	return position{}
}

// within visits the statements inside a loop, a condition or a substitution, whose statuses are lost.
func (a *analysis) within(outer syntax.Node) {
	syntax.Walk(outer, func(node syntax.Node) bool {
		s, isStatement := node.(*syntax.Stmt)
		if isStatement {
			a.statement(s, position{})
		}
		return !isStatement
	})
}

func (a *analysis) call(args []*syntax.Word, at position) {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = literal(arg.Parts)
	}
	name := a.match(words)
	for inner := unwrap(words); name == "" && len(inner) < len(words); inner = unwrap(words) {
		words, name = inner, a.match(inner)
	}
	if name == "" && a.builtin(words, at) {
		return
	}
	if at.decisive {
		a.culprits = append(a.culprits, name)
	}
	if earlier, seen := a.found[name]; name != "" {
		a.found[name] = finding{passes: at.needed && (!seen || earlier.passes), folders: slices.Concat(a.folders, foldersIn(words))}
	}
}

// builtin deals with a command that steers the shell, and reports whether it was one that is no cause of failure itself.
func (a *analysis) builtin(words []string, at position) bool {
	if len(words) == 0 {
		return true
	}
	switch path.Base(words[0]) {
	case "cd", "pushd":
		a.folders = append(slices.Clip(a.folders), words[len(words)-1])
	case "set":
		isErrexit := slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(w, "-") && strings.Contains(w, "e") })
		if i := slices.Index(words, "pipefail"); i > 0 {
			a.pipefail = strings.HasPrefix(words[i-1], "-")
		}
		if isErrexit || slices.Contains(words, "errexit") {
			a.culprits = append(a.culprits, "") // Any later command can then end the line.
		}
	case "exit", "return":
		// With a status that is not zero, it can only make the line fail.
		code, err := strconv.Atoi(words[len(words)-1])
		a.opaque, a.culprits = a.opaque || err != nil || code%256 == 0, append(a.culprits, "")
	case "trap", "exec", "alias", "eval":
		a.opaque = true
	case "sh", "bash", "zsh":
		if len(words) < 3 || !strings.HasPrefix(words[1], "-") || !strings.HasSuffix(words[1], "c") {
			return false
		}
		defer func(folders []string, pipefail bool) { a.folders, a.pipefail = folders, pipefail }(a.folders, a.pipefail)
		a.pipefail = false
		a.script(words[2], at)
	case "echo", "printf", "true", ":", "unset", "popd":
	default:
		return false
	}
	return true
}

// unknownText stands for what only the shell can expand. No pattern has it.
const unknownText = "\x00"

func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text.WriteString(p.Value)
		case *syntax.SglQuoted:
			text.WriteString(p.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(p.Parts))
		default:
			text.WriteString(unknownText)
		}
	}
	return text.String()
}
