package checks

import (
	"cmp"
	"slices"
	"strings"
)

// maxWrappers is more than anyone puts before a command.
const maxWrappers = 8

// A step is a command whose outcome is followed: a check, or something else that may print what a check does.
type step struct {
	// check is empty for the latter.
	check   string
	command command
	// task is the word that the end of the check's pattern matched.
	task string
	// args are those that are not part of the pattern.
	args []argument
	// settings are the variables that the line has set for it, as name=value.
	settings []string
	// folders are those that its options, and those of its wrappers, change into. manifests name files of its project.
	folders, manifests []string
	// canTimeOut is set if a wrapper may end it before it has said how it went.
	canTimeOut bool
	// isOnOtherCode is set if the line puts back stashed changes after it, so that its pass says nothing of them.
	isOnOtherCode bool
	// isOneOfSeveral is set for each task of a command that has several.
	isInLoop, isOneOfSeveral bool
	view                     view
}

// unwrapped looks through a command's wrappers until it finds a check, and else returns the innermost command as a step of none.
// The settings are the assignments before the command.
func unwrapped(c command, settings []string, checks map[string][]string) *step {
	s := &step{settings: settings}
	var args []argument
	var longest string
	for range maxWrappers {
		inner := c.unwrap()
		name, pattern := c.match(checks)
		if len(inner) == 0 {
			break
		}
		// A pattern may have the wrapper in it, and the command in that wrapper still decides how options are read.
		if name != "" && len(pattern) > len(longest) {
			s.check = name
			longest = pattern
		}
		own := c[1 : len(c)-len(inner)]
		args = append(args, arguments(c.program(), own)...)
		settings = append(settings, own...)
		s.canTimeOut = s.canTimeOut || c.is("timeout", "gtimeout")
		c = inner
	}
	s.command = c
	name, pattern := c.match(checks)
	if len(pattern) > len(longest) {
		s.check = name
		longest = pattern
	}
	s.read(cmp.Or(pattern, innermost(longest)), settings)
	for _, a := range slices.Concat(args, s.args) {
		switch a.meaning {
		case folder:
			s.folders = append(s.folders, a.value)
		case manifest:
			s.manifests = append(s.manifests, a.value)
		}
	}
	if isIdle(longest, slices.Concat(args, s.args)) {
		s.check = ""
	}
	return s
}

// innermost returns a pattern without its wrappers.
func innermost(pattern string) string {
	words := command(strings.Fields(pattern))
	for inner := words.unwrap(); len(inner) > 0; inner = words.unwrap() {
		words = inner
	}
	return strings.Join(words, " ")
}

// read finds the step's arguments: its words without those of a pattern, and the options that variables add.
func (s *step) read(pattern string, settings []string) {
	if len(s.command) == 0 {
		return
	}
	words := slices.Clone(s.command[1:])
	wanted := strings.Fields(pattern)
	for i := 1; i < len(wanted); i++ {
		at := slices.IndexFunc(words, func(word string) bool { return s.command.isTask(word, wanted[i]) })
		// An option keeps its meaning, even if the pattern has it.
		if at >= 0 && !slices.ContainsFunc(wanted[1:i+1], isSetting) && !strings.Contains(wanted[i], "/") {
			s.task = words[at]
			words = slices.Delete(words, at, at+1)
		}
	}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		if name == "MAKEFLAGS" && !strings.HasPrefix(value, "-") {
			value = "-" + value
		}
		if hasWord("go:GOFLAGS make:MAKEFLAGS pytest:PYTEST_ADDOPTS", s.command.program()+":"+name) {
			words = slices.Concat(strings.Fields(value), words)
		}
	}
	s.args = arguments(s.command.program(), words)
}

func (s *step) hasOption(name string) bool {
	return slices.ContainsFunc(s.args, func(a argument) bool { return a.name == name })
}

func (s *step) speaks(r runner) bool { return s.command.startsWith(r.commands...) }

// family names the kind of tests that the step runs itself, and is empty for a task.
func (s *step) family() string {
	for _, r := range runners {
		if r.family != "" && s.speaks(r) {
			return r.family
		}
	}
	return ""
}

// isTask reports whether the step runs other commands, and so may print what any runner does.
func (s *step) isTask() bool {
	if len(s.command) == 0 || s.family() != "" {
		return false
	}
	isScript := strings.HasPrefix(s.command[0], "./") || strings.HasSuffix(s.command[0], ".sh")
	return s.check != "" || isScript || s.command.is(strings.Fields(packageTool+" make mise just task mvn gradle sh bash zsh docker ssh")...)
}

// followsManifest reports whether the step works where its manifest is.
func (s *step) followsManifest() bool { return s.command.is("cargo", "mvn") }

func (s *step) mentionsTests() bool {
	return strings.Contains(s.check+" "+strings.Join(s.command, " "), "test")
}
