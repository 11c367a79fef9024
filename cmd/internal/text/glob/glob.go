// Package glob matches topics' names against patterns with *, ? and [a-z].
package glob

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Check says which pattern, if any, is malformed.
func Check(patterns ...string) error {
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf(`%.40q is not a pattern; close each [ with ], or write it as \[`, pattern)
		}
	}
	return nil
}

// Match reports whether a name is one of the patterns, or matches one.
func Match(patterns []string, name string) bool {
	// In a name a slash is a character like any other, and none has a NUL.
	flat := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(flat(pattern), flat(name))
		return matches || pattern == name
	})
}
