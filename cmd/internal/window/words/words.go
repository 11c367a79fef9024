// Package words finds what an agent's closing message says to its person.
package words

import (
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/render"
)

const (
	maxCells = 160
	// A summary that is shorter than this, such as "Done.", takes in the next sentence too.
	minSummaryCells = 30
	// Less than this of the sentence before a question would tell nothing.
	minContextCells = 30
)

// Short cleans a text, such as a command, an error or a dialog's question, and cuts it to one short line.
func Short(text string) string {
	return cut(text, maxCells)
}

// Read returns the question that a Markdown message leaves open, or else how it sums up its work. Either is as from Short.
func Read(message string) (said string, asks bool) {
	all := sentencesOf(message)
	for i := range slices.Backward(all) {
		if isOpen(all, i) {
			return Short(question(all, i)), true
		}
	}
	return Short(summary(all)), false
}

func cut(text string, cells int) string {
	const bytesToLookAt = 16 * maxCells
	text = strings.TrimSpace(text)
	return printable.Short(strings.ToValidUTF8(text[:min(len(text), bytesToLookAt)], ""), cells)
}

func width(text string) int { return render.Ruler{}.Width(text) }

// question returns an open question, with its choices or the sentence before it if it makes no sense alone.
func question(all []sentence, i int) string {
	// "Let me know which." only points back at a question, and "Or shall I wait?" is the second half of one.
	if all[i].isBare() && !all[i].hasQuestionMark() {
		for j := i - 1; j >= 0; j-- {
			if all[j].hasQuestionMark() && isOpen(all, j) {
				return question(all, j)
			}
		}
	}
	if lead := leadIn(all, i); all[i].place == inList && lead.leadsIntoChoices() {
		i = slices.Index(all, lead)
	}
	s := all[i]
	leadsIn := strings.HasSuffix(s.text, ":")
	if !s.isBare() && !leadsIn {
		return s.text
	}
	if choices := listAt(all, i+1); choices != "" {
		return s.text + " " + choices
	}
	room := maxCells - width(s.text) - 1
	if i == 0 || room < minContextCells {
		return s.text
	}
	before := all[i-1]
	if before.place == inList && before.block != s.block {
		first := slices.IndexFunc(all, func(other sentence) bool { return other.block == before.block })
		return s.text + " " + listAt(all, first)
	}
	for _, before := range slices.Backward(all[:i]) {
		isStatement := before.place == inProse || before.place == inList
		if isStatement && !strings.HasSuffix(before.text, ":") {
			return cut(before.text, room) + " " + s.text
		}
	}
	return s.text
}

// listAt returns the first sentence of each item of the list that starts at i, if one does.
func listAt(all []sentence, i int) string {
	var items []string
	for _, s := range all[i:] {
		if s.place != inList || s.block != all[i].block {
			break
		}
		if s.startsItem {
			items = append(items, strings.TrimRight(s.text, ".,;:"))
		}
	}
	return strings.Join(items, " / ")
}

// summary returns the first sentences that tell something, since an agent begins with the outcome and ends with details.
func summary(all []sentence) string {
	var said string
	for i, s := range all {
		if s.place != inProse || s.isFiller() || s.hasQuestionMark() {
			continue
		}
		if strings.HasSuffix(s.text, ":") {
			if items := listAt(all, i+1); items != "" {
				return said + s.text + " " + items
			}
			return said + strings.TrimSuffix(s.text, ":") + "."
		}
		said += s.text + " "
		if width(said) >= minSummaryCells {
			break
		}
	}
	if said != "" {
		return said
	}
	for _, place := range []place{inList, inHeading, inProse, inQuote} {
		if i := slices.IndexFunc(all, func(s sentence) bool { return s.place == place }); i >= 0 {
			return strings.TrimSuffix(all[i].text, ":")
		}
	}
	return ""
}
