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
			return skipOptions(rest, "")
		}
	}
	return words
}

// idleOptions make a program succeed without doing its work. Those under "" do so for all the usual tools.
var idleOptions = map[string][]string{
	"":     {"-h", "-help", "--help", "--version", "-list", "--list", "--collect-only", "--co", "--no-run", "--dry-run", "--if-present"},
	"go":   {"-n", "-c"},
	"make": {"-n", "--just-print", "-q", "-t", "-i", "--ignore-errors"},
}

func isIdle(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		option, _, _ := strings.Cut(word, "=")
		return slices.Contains(idleOptions[""], option) || slices.Contains(idleOptions[path.Base(words[0])], option)
	})
}

// after returns the words that follow a pattern, if the command starts with it. The
// program may be named by a path, and options may stand between the pattern's words.
func after(words []string, pattern string) (rest []string, found bool) {
	for i, want := range strings.Fields(pattern) {
		if i > 0 {
			words = skipOptions(words, want)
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
	if isIdle(words) {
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

// folderOptions have the usual tools work in the folder that follows them.
var folderOptions = []string{"-C", "--directory", "--prefix", "--cwd", "--dir"}

// valueOptions take the next word as their value.
var valueOptions = append([]string{"-f", "--file", "--filter", "--workspace", "--manifest-path", "-u"}, folderOptions...)

// skipOptions returns the words from the first that is the wanted one, or that is no option, variable, number or toolchain.
func skipOptions(words []string, want string) []string {
	for len(words) > 0 && words[0] != want && (strings.Contains(words[0], "=") || strings.IndexAny(words[0], "-+0123456789") == 0) {
		if slices.Contains(valueOptions, words[0]) && len(words) > 1 && !strings.HasPrefix(words[1], "-") {
			words = words[1:]
		}
		words = words[1:]
	}
	return words
}

// foldersIn returns the folders that a command's own options name.
func foldersIn(words []string) (folders []string) {
	for i, word := range words {
		option, value, isJoined := strings.Cut(word, "=")
		switch {
		case word == "--":
			return folders
		case !slices.Contains(folderOptions, option):
		case isJoined:
			folders = append(folders, value)
		case i+1 < len(words):
			folders = append(folders, words[i+1])
		}
	}
	return folders
}
