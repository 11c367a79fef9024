package checks

import (
	"regexp"
	"strings"

	"github.com/topicline/topicline/cmd/internal/text/printable"
)

const (
	// readBytes is how much is read from each end of a long output.
	readBytes = 128 << 10
	// hostBytes is where Claude Code cuts a command's output.
	hostBytes = 30_000
	// hostSlack allows for the blank lines that are trimmed from such an output, and for a note that is added to it.
	hostSlack = 500
)

// An output is what a command line has printed.
type output struct {
	lines []string
	// isShort is set if the host has left some out, and isUnfinished if more would have come.
	isShort, isUnfinished bool
	// lacksMiddle is set if it is so long that only its ends are read.
	lacksMiddle bool
}

func readOutput(text string, isUnfinished bool) output {
	o := output{isShort: len(text) > hostBytes-hostSlack && len(text) < hostBytes+hostSlack, isUnfinished: isUnfinished}
	if len(text) > 2*readBytes {
		text = text[:readBytes] + "\n" + text[len(text)-readBytes:]
		o.lacksMiddle = true
	}
	if text = strings.TrimRight(text, "\r\n"); text == "" {
		return o
	}
	colour := regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	for each := range strings.Lines(text) {
		if strings.Contains(each, "\x1b") {
			each = colour.ReplaceAllString(each, "")
		}
		o.lines = append(o.lines, strings.TrimRight(each, " \r\n"))
	}
	o.isShort = o.isShort || len(matching(o.lines, truncation)) > 0
	return o
}

// withoutLabels adds, for each line that grep or cat has numbered or that mise has named a task on, the line as it was printed.
func withoutLabels(lines []string) (plain []string) {
	label := regexp.MustCompile(`^(\d+[:-]| +\d+\t|\[[a-z][\w:.-]*\] )`)
	for _, text := range lines {
		plain = append(plain, text)
		if start := label.FindString(text); start != "" {
			plain = append(plain, text[len(start):])
		}
	}
	return plain
}

// hasEnd reports whether the last lines that a step printed are in the output.
func (o output) hasEnd(v view) bool {
	// If there are fewer lines than head keeps, it has cut nothing.
	isCutByHead := v.head > 0 && len(o.lines) >= v.head
	return v.file == "" && !v.isFiltered && !isCutByHead && !o.isShort && !o.isUnfinished
}

// hasAll reports whether its first lines are there too.
func (o output) hasAll(v view) bool {
	return o.hasEnd(v) && !o.lacksMiddle && (v.tail == 0 || len(o.lines) < v.tail)
}

// lastLines is what is kept of a failure's output.
func lastLines(text string) string {
	const keptLines, keptBytes = 8, 64 << 10
	lines := strings.Split(strings.TrimSpace(printable.Text(text[max(len(text)-keptBytes, 0):])), "\n")
	// Some runners close with counts and times that say nothing of the failure.
	noise := regexp.MustCompile(`^[#ℹ] (cancelled 0|skipped|todo|duration_ms)|` + trailer)
	for len(lines) > 1 && noise.MatchString(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return strings.Join(lines[max(len(lines)-keptLines, 0):], "\n")
}
