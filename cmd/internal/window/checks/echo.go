package checks

import (
	"regexp"
	"strings"
)

// lastStatus is how $? stands in a word.
const lastStatus = unknown + "$?"

// An echo is a command of the line that prints a known text straight to the host, as in `go test >log; echo "exit $?"`.
// If that text is not in the output, the line has gone another way.
type echo struct {
	text string
	// These are set if the output lacks what it would print after a success, and after a failure.
	lacksSuccess, lacksFailure bool
}

// echo is the action of echo and printf.
func (l *line) echo(words command, v view) action {
	text := strings.Join(words[1:], " ")
	if v.file == "" {
		l.ownLines = append(l.ownLines, strings.Split(strings.ReplaceAll(text, `\n`, "\n"), "\n")...)
	}
	fixed := strings.ReplaceAll(text, lastStatus, "")
	hasOptions := strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "--")
	mayExpand := strings.ContainsAny(fixed, unknown+"\\\n*?[{~")
	// The status with which a loop begins its rounds is not followed.
	hasDoubtfulStatus := l.loops > 0 && fixed != text
	if words[0] != "echo" || v != (view{}) || hasOptions || mayExpand || hasDoubtfulStatus {
		return succeed
	}
	e := &echo{text: strings.TrimSpace(text)}
	l.echoes = append(l.echoes, e)
	return func(w world) []world {
		isMissing := e.lacksSuccess
		if w.failed {
			isMissing = e.lacksFailure
		}
		w.missesEcho = w.missesEcho || isMissing
		return succeed(w)
	}
}

// findEchoes looks for each echo's text, if the output is whole and has no sign of a check that could not start.
func (l *line) findEchoes(o output) {
	if len(l.echoes) == 0 || len(o.lines) == 0 || l.divertsOutput || !o.hasAll(view{}) {
		return
	}
	if len(matching(o.lines, neverRan+"|command not found")) > 0 {
		return
	}
	// From 126 on, a program could not start or was killed, which is no more a failure than a success.
	const success, failure = `(0|12[6-9]|1[3-5]\d)`, `[1-9]\d*`
	for _, e := range l.echoes {
		lacks := func(status string) bool {
			pattern := regexp.QuoteMeta(strings.ToValidUTF8(e.text, "\uFFFD"))
			return len(matching(o.lines, strings.ReplaceAll(pattern, regexp.QuoteMeta(lastStatus), status)+"$")) == 0
		}
		e.lacksSuccess = lacks(success)
		e.lacksFailure = lacks(failure)
	}
}
