package checks

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A command is a program with its arguments.
type command []string

// program is the name of the program, without the folder, the version and the ending that it may be written with.
func (c command) program() string {
	if len(c) == 0 {
		return ""
	}
	name := c[0][strings.LastIndexAny(c[0], `/\`)+1:]
	for _, ending := range []string{".exe", ".cmd", ".bat", ".ps1"} {
		name = strings.TrimSuffix(name, ending)
	}
	name, _, _ = strings.Cut(name, "@")
	switch {
	case name == "mvnw" || name == "gradlew":
		return strings.TrimSuffix(name, "w")
	case name == "gmake":
		return "make"
	case name == "py" || strings.TrimRight(name, "0123456789.") == "python":
		return "python"
	}
	return name
}

func (c command) is(programs ...string) bool { return slices.Contains(programs, c.program()) }

// after returns the words that follow a pattern, if the command starts with it. Options may stand between the pattern's words.
func (c command) after(pattern string) (rest command, found bool) {
	wanted := command(strings.Fields(pattern))
	if len(wanted) == 0 || len(c) == 0 || !c.is(wanted.program()) {
		return nil, false
	}
	// A script is known by its folder too.
	if path := strings.TrimPrefix(wanted[0], "./"); strings.Contains(path, "/") && !strings.HasSuffix(c[0], path) {
		return nil, false
	}
	rest = c[1:]
	for _, want := range wanted[1:] {
		rest = rest.skipOptions(c.program(), want)
		if len(rest) == 0 || !c.isTask(rest[0], want) {
			return nil, false
		}
		rest = rest[1:]
	}
	return rest, true
}

func (c command) startsWith(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		_, found := c.after(pattern)
		return found
	})
}

// isTask reports whether a word is the wanted one, or a part of it such as test:unit, or Gradle's :app:test.
func (c command) isTask(word, want string) bool {
	isOfASubproject := c.is("gradle") && strings.HasSuffix(word, ":"+want)
	return word == want || strings.HasPrefix(word, want+":") || isOfASubproject
}

// names reports whether the command asks for a task, or for one that it is a part of.
func (c command) names(task string) bool {
	return slices.ContainsFunc(c, func(word string) bool { return c.isTask(task, word) })
}

// skipOptions returns the words from the first that is the wanted one, or that is no option, variable, number or toolchain.
func (c command) skipOptions(program, want string) command {
	for len(c) > 0 && c[0] != want && isSetting(c[0]) {
		if len(c) > 1 && meaningOf(program, c[0]).takesValue() && !strings.HasPrefix(c[1], "-") {
			c = c[1:]
		}
		c = c[1:]
	}
	return c
}

func isSetting(word string) bool {
	return strings.Contains(word, "=") || strings.IndexAny(word, "-+0123456789") == 0
}

// wrappers run the command in their arguments, and end with its status.
var wrappers = []string{
	"env", "time", "timeout", "gtimeout", "nice", "nohup", "stdbuf", "sudo", "command", "xvfb-run", "caffeinate", "cross-env",
	"corepack", "npx", "bunx", "npm exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bun x",
	"uv run", "uvx", "poetry run", "pdm run", "pipenv run", "hatch run", "coverage run", "python -m",
	"conda run", "bundle exec", "go tool",
}

// unwrap returns the command that a wrapper runs, or nil.
func (c command) unwrap() command {
	if c.startsWith("command -v", "command -V") {
		return nil
	}
	if dashes := slices.Index(c, "--"); dashes > 0 && c.startsWith("mise exec", "mise x") {
		return c[dashes+1:]
	}
	if c.is("sh", "bash", "zsh") && len(c) > 1 && strings.HasSuffix(c[1], ".sh") {
		return c[1:]
	}
	for _, wrapper := range wrappers {
		if rest, found := c.after(wrapper); found {
			return rest.skipOptions(c.program(), "")
		}
	}
	// These also run the programs that a package has installed.
	if c.is("pnpm", "yarn") {
		if inner := c[1:].skipOptions(c.program(), ""); inner.is("jest", "vitest", "mocha", "playwright", "tsc") {
			return inner
		}
	}
	return nil
}

// tasks returns a command for each of the tasks that a build tool is given, or nil if there are not several.
func (c command) tasks() (each []command) {
	if !c.is("make", "mvn", "gradle") {
		return nil
	}
	var options, names command
	for rest := c[1:]; len(rest) > 0; {
		next := rest.skipOptions(c.program(), "")
		options = append(options, rest[:len(rest)-len(next)]...)
		if len(next) == 0 {
			break
		}
		names = append(names, next[0])
		rest = next[1:]
	}
	if len(names) < 2 {
		return nil
	}
	for _, name := range names {
		if name != "clean" {
			each = append(each, slices.Concat(c[:1], command{name}, options))
		}
	}
	return each
}

// match returns the check that has the longest pattern that the command starts with, and that pattern.
func (c command) match(checks map[string][]string) (name, longest string) {
	for _, check := range slices.Sorted(maps.Keys(checks)) {
		for _, pattern := range checks[check] {
			if len(pattern) > len(longest) && c.startsWith(pattern) {
				name = check
				longest = pattern
			}
		}
	}
	return name, longest
}

// Validate reports an entry of the config that no command can start with.
func Validate(checks map[string][]string) error {
	for _, name := range slices.Sorted(maps.Keys(checks)) {
		for _, pattern := range checks[name] {
			first, _, _ := strings.Cut(strings.TrimSpace(pattern), " ")
			if strings.Contains(first, "=") || strings.ContainsAny(pattern, "&|;") {
				return fmt.Errorf("%q under checks.%s is not the start of one command, so it matches nothing", pattern, name)
			}
		}
	}
	return nil
}

// mayHaveCheck spares most command lines the parser.
func mayHaveCheck(text string, checks map[string][]string) bool {
	for _, patterns := range checks {
		for _, pattern := range patterns {
			words := command(strings.Fields(pattern))
			mayUseLauncher := words.is("python") && strings.Contains(text, "py")
			if mayUseLauncher || strings.Contains(text, words.program()) {
				return true
			}
		}
	}
	return false
}
