package files

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"
)

// EscapePath makes a path fit for JSON, which holds only UTF-8. Any other byte
// is written as a NUL, which no path has, and two hexadecimal digits.
func EscapePath(path string) string {
	var out strings.Builder
	for path != "" {
		r, n := utf8.DecodeRuneInString(path)
		if r == utf8.RuneError && n == 1 {
			fmt.Fprintf(&out, "\x00%02x", path[0])
		} else {
			out.WriteString(path[:n])
		}
		path = path[n:]
	}
	return out.String()
}

// UnescapePath undoes EscapePath.
func UnescapePath(stored string) string {
	before, after, found := strings.Cut(stored, "\x00")
	if !found || len(after) < 2 {
		return stored
	}
	b, err := hex.DecodeString(after[:2])
	if err != nil {
		return stored
	}
	return before + string(b) + UnescapePath(after[2:])
}
