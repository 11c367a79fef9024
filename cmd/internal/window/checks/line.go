package checks

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A line is a command line, turned into an action.
type line struct {
	run   action
	steps []*step

	checks map[string][]string
	// source is the script that is being read, which may be the argument of an inner shell.
	source    string
	functions []string
	// hidesStatus is set by whatever can change the line's status behind the scenes, such as a trap.
	hidesStatus bool
	// changesFolder is set if the line may end in another folder, and removesFolders if one that it entered may be gone.
	changesFolder, removesFolders bool
	// stashedAt is how many steps come before the latest `git stash`.
	stashedAt int
	// complaints are the lines in which a shell says that it could not open something.
	complaints []string

	// readings are the files that it shows, and written those that its steps write.
	readings []reading
	written  []string
	// viaFile is set for each step whose output reaches the host through a file that the line shows later.
	viaFile [maxSteps]bool
	// ownLines is the text that it prints itself, and echoes are the commands of which that is known in full.
	ownLines []string
	echoes   []*echo
	// divertsOutput is set if `exec` may have sent the output elsewhere.
	divertsOutput bool
	// variables are those that it has set so far, as name=value.
	variables []string

	// size counts the statements, and loops the loops around the present one.
	size, loops int
	// work counts the worlds that have been followed. Past maxWork, the line gets no verdict.
	work int
}

// readLine returns nil for a command line that has no check, or that cannot be followed.
func readLine(text string, checks map[string][]string) *line {
	l := &line{checks: checks}
	l.run = l.script(text, view{})
	if l.work > maxWork || !slices.ContainsFunc(l.steps, func(s *step) bool { return s.check != "" }) {
		return nil
	}
	l.followFiles()
	return l
}

func (l *line) giveUp() action {
	l.work = maxWork + 1
	return either
}

func (l *line) script(text string, v view) action {
	file, err := parse(text)
	if err != nil {
		return either
	}
	outer := l.source
	defer func() { l.source = outer }()
	l.source = text
	return l.statements(file.Stmts, v)
}

func (l *line) statements(list []*syntax.Stmt, v view) action {
	actions := []action{}
	for i, s := range list {
		if i > 0 {
			actions = append(actions, mayExit)
		}
		actions = append(actions, l.statement(s, v))
	}
	if len(list) == 0 {
		return succeed
	}
	return l.sequence(actions...)
}

func (l *line) statement(s *syntax.Stmt, v view) action {
	l.size++
	if l.size > maxStatements {
		return l.giveUp()
	}
	isDetached := s.Background || s.Coprocess
	// The host may not have waited for all of its output.
	v.isFiltered = v.isFiltered || isDetached
	v, open := l.redirect(s.Redirs, v)
	do := l.compound(s.Cmd, v)
	if len(s.Redirs) > 0 {
		do = open(do)
	}
	if s.Negated {
		do = l.sequence(do, branch(fail, succeed))
	}
	if isDetached {
		do = l.sequence(subshell(do), succeed)
	}
	return do
}

func (l *line) compound(cmd syntax.Command, v view) action {
	switch c := cmd.(type) {
	case nil:
		return succeed
	case *syntax.CallExpr:
		return l.call(c, v)
	case *syntax.DeclClause:
		l.variables = append(l.variables, l.assignments(c.Args)...)
		return l.sequence(l.substitutions(c), succeed)
	case *syntax.BinaryCmd:
		return l.binary(c, v)
	case *syntax.Block:
		return l.statements(c.Stmts, v)
	case *syntax.Subshell:
		return subshell(l.statements(c.Stmts, v))
	case *syntax.TimeClause:
		if c.Stmt == nil {
			return succeed
		}
		return l.statement(c.Stmt, v)
	case *syntax.IfClause:
		condition := l.statements(c.Cond, v)
		then := l.statements(c.Then, v)
		if c.Else == nil {
			return l.sequence(condition, branch(then, succeed))
		}
		return l.sequence(condition, branch(then, l.compound(c.Else, v)))
	case *syntax.ForClause:
		return l.forLoop(c, v)
	case *syntax.WhileClause:
		return l.sequence(l.loop(l.sequence(l.repeated(c.Cond, v), oneOf(nothing, l.repeated(c.Do, v)))), either)
	case *syntax.CaseClause:
		var actions []action
		for _, item := range c.Items {
			actions = append(actions, oneOf(succeed, l.statements(item.Stmts, v)))
		}
		return l.sequence(append(actions, either)...)
	case *syntax.FuncDecl:
		if c.Name != nil {
			l.functions = append(l.functions, c.Name.Value)
		}
		return succeed
	default:
		return l.sequence(l.substitutions(c), either)
	}
}

func (l *line) repeated(list []*syntax.Stmt, v view) action {
	l.loops++
	defer func() { l.loops-- }()
	return l.statements(list, v)
}

func (l *line) forLoop(c *syntax.ForClause, v view) action {
	items := l.substitutions(c.Loop)
	list, isList := c.Loop.(*syntax.WordIter)
	if isList {
		l.variables = append(l.variables, list.Name.Value+"="+strings.Join(l.words(list.Items), " "))
	}
	rounds := l.loop(l.repeated(c.Do, v))
	if isList && slices.ContainsFunc(list.Items, func(w *syntax.Word) bool { return w.Lit() != "" }) {
		return l.sequence(items, rounds)
	}
	return l.sequence(items, oneOf(succeed, rounds))
}

func (l *line) binary(c *syntax.BinaryCmd, v view) action {
	switch c.Op {
	case syntax.AndStmt:
		return l.sequence(l.statement(c.X, v), branch(l.statement(c.Y, v), nothing))
	case syntax.OrStmt:
		return l.sequence(l.statement(c.X, v), branch(nothing, l.statement(c.Y, v)))
	}
	var reader command
	if call, isCall := c.Y.Cmd.(*syntax.CallExpr); isCall {
		reader = l.words(call.Args)
	}
	shown := l.redirected(c.Y.Redirs, v)
	piped := shown.behind(reader)
	// Errors that do not go into the pipe go where they would without it.
	pipesOnlyOutput := c.Op == syntax.Pipe && !joinsErrors(c.X)
	partsFromErrors := pipesOnlyOutput && shown.file != ""
	piped.hidesErrors = v.hidesErrors || partsFromErrors
	if logs := reader.files(); reader.is("tee") && len(logs) == 1 && len(reader) == 2 {
		l.written = append(l.written, logs[0])
	}
	return l.pipe(l.statement(c.X, piped), l.statement(c.Y, v))
}

func joinsErrors(s *syntax.Stmt) bool {
	return slices.ContainsFunc(s.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.DplOut && r.Word.Lit() == "1" })
}

// substitutions runs the commands inside a node's words. It leaves the status of the last, or success if there are none.
func (l *line) substitutions(outer syntax.Node) action {
	actions := []action{succeed}
	syntax.Walk(outer, func(node syntax.Node) bool {
		switch inner := node.(type) {
		case *syntax.CmdSubst:
			actions = append(actions, subshell(l.statements(inner.Stmts, view{isFiltered: true})))
		case *syntax.ProcSubst:
			actions = append(actions, subshell(l.statements(inner.Stmts, view{isFiltered: true})), either)
		case *syntax.ParamExp:
			// ${name:?} ends the shell if the variable is not set.
			if inner.Exp != nil && strings.HasSuffix(inner.Exp.Op.String(), "?") {
				actions = append(actions, oneOf(nothing, exit(fail)))
			}
			return true
		default:
			return true
		}
		return false
	})
	return l.sequence(actions...)
}

func (l *line) words(args []*syntax.Word) command {
	words := make(command, len(args))
	for i, arg := range args {
		words[i] = word(l.source, arg)
	}
	return words
}

func (l *line) assignments(list []*syntax.Assign) (settings []string) {
	for _, a := range list {
		if a.Name != nil && a.Value != nil {
			settings = append(settings, a.Name.Value+"="+word(l.source, a.Value))
		}
	}
	return settings
}
