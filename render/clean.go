// Package render turns topics into a line of text.
//
// NewFrame prepares the topics, a Formatter lays them out as styled spans, and
// Fit cleans and fits that layout into a Line. Only a Line writes escape codes, so
// neither a value nor a formatter can.
package render

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

const (
	esc = '\x1b'
	// maxClusterBytes is well above the longest emoji, and keeps a flood of
	// combining marks from passing as one cell.
	maxClusterBytes = 128
)

// Clean makes text safe to print on one line. What a carriage return or a
// backspace draws over is gone, and a run of line breaks and tabs becomes one space. Escape sequences, other control characters, bidi
// controls, characters that stand alone without a width, and outer spaces go.
func Clean(s string) string {
	// Trimming can bare a character that leaned on the space, such as a combining mark.
	for s = cleanSpan(s); ; s = dropUnseen(s) {
		trimmed := strings.TrimSpace(s)
		if trimmed == s {
			return s
		}
		s = trimmed
	}
}

// cleanSpan is Clean for text whose outer spaces are padding.
func cleanSpan(s string) string {
	if isPlainASCII(s) || isSimple(s) {
		return s
	}
	return dropUnseen(dropControls(s))
}

func isPlainASCII(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

// isSimple reports whether each character of s is visible and a cluster by itself, as in most values. Such text needs no segmenting.
func isSimple(s string) bool {
	for _, c := range s {
		switch {
		case c >= ' ' && c <= '~', c >= '®' && c <= 'ʯ': // Latin letters
		case c >= '‐' && c <= '‧', c >= '←' && c <= '⯿': // dashes, arrows, blocks and other symbols
		case c >= '一' && c <= '鿿':
		default:
			return false
		}
	}
	return true
}

func dropControls(s string) string {
	out := make([]byte, 0, len(s))
	lineStart, inBreak, returned := 0, false, false
	for s != "" {
		r, n := utf8.DecodeRuneInString(s)
		s = s[n:]
		switch {
		case r == '\r':
			returned = true
		case r == '\b':
			_, last := utf8.DecodeLastRune(out[lineStart:])
			out = out[:len(out)-last]
		case r >= '\t' && r <= '\f', r == '\u0085', r == '\u2028', r == '\u2029':
			if !inBreak {
				out = append(out, ' ')
			}
			inBreak = true
			if r != '\t' {
				lineStart, returned = len(out), false
			}
		case r == esc:
			s = afterEscape(s)
		case r >= '\u0080' && r <= '\u009f': // ESC and a letter, as one character
			s = afterIntroducer(byte(r-0x40), s)
		case !unicode.IsControl(r) && !unicode.Is(unicode.Bidi_Control, r):
			if returned {
				out = out[:lineStart]
			}
			out, inBreak, returned = utf8.AppendRune(out, r), false, false
		}
	}
	return string(out)
}

// afterEscape skips the rest of an ECMA-48 sequence whose ESC has been read.
func afterEscape(s string) string {
	if s != "" && s[0] >= '@' && s[0] <= '_' {
		return afterIntroducer(s[0], s[1:])
	}
	return afterFinal(s, '/')
}

func afterIntroducer(introducer byte, s string) string {
	switch introducer {
	case '[':
		return afterFinal(s, '?')
	case ']', 'P', 'X', '^', '_':
		// A string runs up to the control that ends it. Without one, its
		// text is harmless and is kept.
		if end := strings.IndexFunc(s, unicode.IsControl); end >= 0 {
			for _, terminator := range [...]string{"\a", "\x1b\\", "\u009c"} {
				if rest, found := strings.CutPrefix(s[end:], terminator); found {
					return rest
				}
			}
		}
	}
	return s
}

// afterFinal skips the bytes from space to lastParameter, then the final one.
func afterFinal(s string, lastParameter byte) string {
	i := 0
	for i < len(s) && s[i] >= ' ' && s[i] <= lastParameter {
		i++
	}
	if i < len(s) && s[i] > lastParameter && s[i] <= '~' {
		i++
	}
	return s[i:]
}

// dropUnseen removes clusters without a width, and an end that would join the
// text after it. They would escape every size, and change their neighbours' widths.
func dropUnseen(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	for g := graphemes.FromString(s); g.Next(); {
		switch cluster := g.Value(); {
		case len(cluster) == 1:
			out.WriteString(cluster)
		case (Ruler{}).clusterWidth(cluster) == 0:
		case len(cluster) > maxClusterBytes:
			out.WriteRune(utf8.RuneError)
		case g.End() == len(s) && joinsWhatFollows(cluster):
		default:
			out.WriteString(cluster)
		}
	}
	if out.Len() != len(s) {
		// What stood on both sides of a gap may have joined.
		return dropUnseen(out.String())
	}
	return s
}
