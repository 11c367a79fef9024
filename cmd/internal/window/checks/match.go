package checks

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// wrappers run the command in their arguments, and end with its status.
var wrappers = []string{
	"env", "time", "timeout", "nice", "nohup", "stdbuf", "sudo", "npx", "bunx", "uv run", "poetry run", "bundle exec", "pnpm exec",
}

// unwrap returns the command that a wrapper runs, or else the words as they are.
func unwrap(words []string) []string {
	for _, wrapper := range wrappers {
		if rest, found := after(words, wrapper); found {
			// Options, variables and lengths of time come before the command.
			for len(rest) > 0 && (strings.Contains(rest[0], "=") || strings.IndexAny(rest[0], "-0123456789") == 0) {
				rest = rest[1:]
			}
			return rest
		}
	}
	return words
}

// after returns the words that follow a pattern, if the command starts with it. The
// program may be named by a path, and options may stand between the pattern's words.
func after(words []string, pattern string) (rest []string, found bool) {
	for i, want := range strings.Fields(pattern) {
		for i > 0 && len(words) > 0 && words[0] != want && strings.HasPrefix(words[0], "-") {
			words = words[1:]
		}
		if len(words) == 0 || words[0] != want && (i > 0 || path.Base(words[0]) != want) {
			return nil, false
		}
		words, found = words[1:], true
	}
	return words, found
}

// match returns the name of the check with the longest pattern that a command starts with, or "".
func (a *analysis) match(words []string) (name string) {
	if slices.ContainsFunc(words, onlyDescribes) {
		return ""
	}
	longest := 0
	for _, check := range slices.Sorted(maps.Keys(a.patterns)) {
		for _, pattern := range a.patterns[check] {
			if _, found := after(words, pattern); found && len(pattern) > longest {
				name, longest = check, len(pattern)
			}
		}
	}
	return name
}

// onlyDescribes reports whether an option makes the usual tools succeed without doing their work.
func onlyDescribes(word string) bool {
	return slices.Contains([]string{"-h", "-help", "--help", "--version", "-list", "--list", "--collect-only", "--no-run", "--dry-run"}, word)
}
