package checks

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call is the action of a simple command.
func (l *line) call(c *syntax.CallExpr, v view) action {
	words := l.words(c.Args)
	expansions := l.substitutions(c)
	settings := l.assignments(c.Assigns)
	if len(words) == 0 {
		l.variables = append(l.variables, settings...)
		return expansions
	}
	do := l.simple(words, append(slices.Clip(l.variables), settings...), v)
	return func(w world) []world {
		// The command sees the status from before its own substitutions, as `exit` shows.
		return l.each(expansions(w), func(next world) []world { return do(next.ending(w.failed)) })
	}
}

func (l *line) simple(words command, settings []string, v view) action {
	mayBeAnyCommand := len(words) == 1 && !isKnown(words.program())
	if mayBeAnyCommand || slices.Contains(l.functions, words[0]) {
		return l.anything()
	}
	if len(words) > 1 && words[0] == "exec" {
		return exit(l.program(words[1:], settings, v))
	}
	if len(words) > 1 && hasWord("builtin command", words[0]) && hasWord("cd pushd popd", words[1]) {
		words = words[1:]
	}
	if name, _ := words.match(l.checks); name == "" {
		if do := l.builtin(words, v); do != nil {
			return do
		}
	}
	return l.program(words, settings, v)
}

// anything is the action of code that is not followed.
func (l *line) anything() action {
	l.hidesStatus = true
	l.changesFolder = true
	forget := change(func(w *world) { w.shell = shell{dir: unknown, previous: unknown, errexit: true} })
	return l.sequence(forget, either, oneOf(nothing, exit(nothing)))
}

func exit(do action) action {
	return afterwards(do, func(_ world, after *world) { after.hasExited = true })
}

// builtin returns nil for a command that does not steer the shell.
func (l *line) builtin(words command, v view) action {
	switch words[0] {
	case "cd", "pushd", "popd":
		l.changesFolder = true
		return l.changeFolder(words)
	case "z":
		// zoxide and its like change into a folder that they remember.
		l.changesFolder = true
		return l.changeFolder(command{"cd", unknown})
	case "set", "setopt", "unsetopt":
		return l.sequence(change(func(w *world) { w.set(words) }), succeed)
	case "exit", "return":
		return exitWith(words[1:])
	case "break", "continue":
		return l.sequence(succeed, change(func(w *world) { w.leavesLoop = true }))
	case "eval":
		return l.anything()
	case "trap", "alias":
		l.hidesStatus = true
		return succeed
	case "exec":
		// It sends the output of all that follows elsewhere.
		l.divertsOutput = true
		return succeed
	case "echo", "printf":
		return l.echo(words, v)
	case "true", ":", "unset", "pwd":
		return succeed
	case "false":
		return fail
	}
	return nil
}

func exitWith(args command) action {
	if len(args) == 0 || args[0] == lastStatus {
		return exit(nothing)
	}
	switch code, err := strconv.Atoi(args[0]); {
	case err != nil:
		return exit(either)
	case code%256 == 0:
		return exit(succeed)
	default:
		return exit(fail)
	}
}

// set follows the options of `set`, of zsh's `setopt`, or of a shell that is started.
func (s *shell) set(words command) {
	isOn := words[0] != "unsetopt"
	for _, word := range words[1:] {
		if isLetters := strings.IndexAny(word, "-+") == 0 && !strings.HasPrefix(word, "--"); isLetters {
			isOn = word[0] == '-'
			if isOn && strings.Contains(word, "e") {
				s.errexit = true
			}
		}
		switch strings.ToLower(strings.ReplaceAll(word, "_", "")) {
		case "pipefail":
			s.pipefail = isOn
		case "errexit", "nounset":
			s.errexit = true
		}
	}
}

// program is the action of a command that is not part of the shell.
func (l *line) program(words command, settings []string, v view) action {
	s := unwrapped(words, settings, l.checks)
	s.view = v
	for _, file := range words.files() {
		if !words.is("tee") && !words.startsWith("sed -i") && !words.searchesTree() {
			shown := v.behind(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == file }))
			l.readings = append(l.readings, reading{file, shown, len(l.steps)})
		}
	}
	l.removesFolders = l.removesFolders || s.command.is("rm", "rmdir", "mv") || s.command.startsWith("git worktree")
	l.followStash(s.command)
	if s.check == "" && s.command.is("sh", "bash", "zsh", "dash") {
		if do := l.innerShell(s); do != nil {
			return l.within(s.folders, do)
		}
	}
	if each := l.severalTasks(words, s, settings); each != nil {
		return each
	}
	if s.check == "" && !s.isTask() && s.family() == "" {
		return either
	}
	return l.within(s.folders, l.add(s))
}

// followStash marks the steps that run while the changes are put aside, which is how agents ask whether a failure is their own.
func (l *line) followStash(c command) {
	switch {
	case c.startsWith("git stash pop", "git stash apply"):
		for _, s := range l.steps[l.stashedAt:] {
			s.isOnOtherCode = true
		}
		l.stashedAt = len(l.steps)
	case c.startsWith("git stash") && !c.startsWith("git stash list", "git stash show"):
		l.stashedAt = len(l.steps)
	}
}

// innerShell returns nil unless the step is a shell with a script in its arguments.
func (l *line) innerShell(s *step) action {
	var hasScript, onlyReads bool
	for i, word := range s.command[1:] {
		isOptionName := strings.HasPrefix(s.command[i], "-") && strings.HasSuffix(s.command[i], "o")
		switch {
		case strings.HasPrefix(word, "--") || isOptionName:
		case strings.HasPrefix(word, "-"):
			hasScript = hasScript || strings.Contains(word, "c")
			onlyReads = onlyReads || strings.Contains(word, "n")
		case !hasScript:
			return nil
		case onlyReads:
			return either
		default:
			start := change(func(w *world) {
				w.shell = shell{dir: w.dir, previous: unknown}
				w.set(s.command[:i+1])
			})
			first := len(l.steps)
			// The outer shell has already put its own status in the place of a $? in double quotes.
			script := strings.NewReplacer(lastStatus, "${outer}", unknown, "").Replace(word)
			do := l.sequence(start, succeed, l.script(script, s.view))
			for _, inner := range l.steps[first:] {
				inner.canTimeOut = inner.canTimeOut || s.canTimeOut
			}
			return subshell(do)
		}
	}
	return nil
}

// severalTasks is the action of a command such as `make build test`, or nil for any other. If that fails, nothing tells
// which of the other tasks have run.
func (l *line) severalTasks(words command, whole *step, settings []string) action {
	var steps []*step
	wrapper := words[:len(words)-len(whole.command)]
	tasks := whole.command.tasks()
	if len(tasks) > maxSteps {
		return either
	}
	for _, task := range tasks {
		s := unwrapped(slices.Concat(wrapper, task), settings, l.checks)
		s.view = whole.view
		s.isOneOfSeveral = true
		steps = append(steps, s)
	}
	if !slices.ContainsFunc(steps, func(s *step) bool { return s.check != "" }) {
		return nil
	}
	var passes, endings []action
	for _, s := range steps {
		do := l.add(s)
		passes = append(passes, func(w world) []world { return keep(do(w), func(next world) bool { return !next.failed }) })
		endings = append(endings, func(w world) []world { return keep(do(w), func(next world) bool { return next.failed }) })
	}
	return l.within(whole.folders, oneOf(append(endings, l.sequence(passes...))...))
}

// add follows a step from now on, and returns its action.
func (l *line) add(s *step) action {
	i := len(l.steps)
	if i == maxSteps {
		return l.giveUp()
	}
	s.isInLoop = l.loops > 0
	l.steps = append(l.steps, s)
	return afterwards(either, func(_ world, w *world) {
		o := &w.outcomes[i]
		if o.ran() && o.dir != w.dir {
			o.dir = unknown
		} else {
			o.dir = w.dir
		}
		o.passed = o.passed || !w.failed
		o.failed = o.failed || w.failed
	})
}
