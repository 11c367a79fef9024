package recap

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/render"
)

// These keep the text to one screen. Each section has a share of rows, and what is left of screenRows goes to the first sections.
const (
	waitingShare, brokenShare, otherShare = 6, 4, 3
	screenRows, maxOutputLines            = 16, 3
)

type section struct {
	title string
	rows  [][]string
	share int
	// outputs has, for each row, the output to show under it.
	outputs []string
}

// Text is the recap for a person, cut to a width.
func (r Recap) Text(columns int, now time.Time) string {
	age := func(t time.Time) string { return render.Age(now.Sub(t)) }
	var waiting, broken, expired, recovered, finished [][]string
	for _, w := range r.NeedsYou {
		waiting = append(waiting, []string{w.Sign() + " " + w.Shown(), "for " + age(w.Since), strings.TrimSuffix(w.Why()+": "+w.Words(), ": ")})
	}
	var ended [][]string
	for _, i := range r.Unfinished {
		ended = append(ended, []string{"✗ " + i.name(), age(i.At) + " ago", i.Value})
	}
	var outputs []string
	for _, i := range r.Broken {
		broken, outputs = append(broken, []string{"✗ " + i.name(), "for " + age(i.Since), i.Value}), append(outputs, i.Output)
	}
	for _, i := range r.Expired {
		expired = append(expired, []string{"✗ " + i.name(), age(i.At) + " ago", i.Value})
	}
	for _, i := range r.Recovered {
		was := fmt.Sprintf("%s, after %s of %s", cmp.Or(i.Value, "cleared"), render.Age(i.At.Sub(i.Since)), i.Error)
		sign := "✓ "
		if i.warns {
			sign = "⚠ "
		}
		recovered = append(recovered, []string{sign + i.name(), age(i.At) + " ago", was})
	}
	for _, i := range r.Finished {
		finished = append(finished, []string{"✓ " + i.name(), age(i.At) + " ago", i.Value})
	}
	lines := onOneScreen([]section{
		{"Needs you", waiting, waitingShare, nil},
		{"Ended in the middle of a turn", ended, otherShare, nil},
		{"Still broken", broken, brokenShare, outputs},
		{"Expired unmended", expired, otherShare, nil},
		{"Broke and recovered", recovered, otherShare, nil},
		{"Finished", finished, otherShare, nil},
	})
	if len(lines) == 0 && len(r.Errors)+len(r.Unknown) == 0 {
		return "Nobody needs you, nothing is broken, and nothing has recovered or finished in that time.\n"
	}
	if len(waiting) == 0 && len(r.Unknown) > 0 {
		lines = append(lines, "It cannot be known whether a window needs you.")
	}
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(render.Ruler{Ellipsis: "…"}.Cut(line, columns) + "\n")
	}
	out.WriteString(printable.Lines("unknown: ", strings.Join(r.Unknown, "\n")))
	return out.String() + printable.Lines("error: ", strings.Join(r.Errors, "\n"))
}

func (i Item) name() string {
	switch where := cmp.Or(i.Label, i.Window, filepath.Base(i.Where)); {
	case i.Topic == "":
		return where
	case i.Where == "" && i.Window == "":
		return i.Topic
	default:
		return i.Topic + " in " + where
	}
}

func onOneScreen(sections []section) (lines []string) {
	spare := screenRows
	for _, s := range sections {
		spare -= min(len(s.rows), s.share)
	}
	for _, s := range sections {
		extra := max(min(len(s.rows)-s.share, spare), 0)
		spare -= extra
		lines = append(lines, s.lines(s.share+extra)...)
	}
	return lines
}

// lines puts the end of each output under its row, for the first two that have any.
func (s section) lines(most int) []string {
	rows, outputs := s.rows, s.outputs
	if len(rows) == 0 {
		return nil
	}
	lines, quoted := []string{s.title}, 0
	for i, row := range strings.Split(strings.TrimSpace(printable.Table(rows[:min(len(rows), most)], render.Ruler{})), "\n") {
		lines = append(lines, "  "+row)
		if i < len(outputs) && outputs[i] != "" && quoted < 2 {
			output := strings.Split(strings.TrimSuffix(printable.Lines("      ", outputs[i]), "\n"), "\n")
			lines, quoted = append(lines, output[max(len(output)-maxOutputLines, 0):]...), quoted+1
		}
	}
	if len(rows) > most {
		lines = append(lines, fmt.Sprintf("  … and %d more, which --json lists", len(rows)-most))
	}
	return lines
}
