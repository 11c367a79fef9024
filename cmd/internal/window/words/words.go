// Package words finds what an agent's closing message says to its person.
package words

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/render"
)

const (
	maxCells       = 160
	maxLongLetters = 1000
	// A summary that is shorter than this, such as "Done.", takes in the next sentence too.
	minSummaryCells = 30
	// Less than this of the sentence before a question would tell nothing.
	minContextCells = 30
)

// Short cleans a text, such as a command, an error or a dialog's question, and cuts it to one short line.
func Short(text string) string {
	return cut(text, maxCells)
}

// Long cleans a question with its choices, and keeps its lines.
func Long(text string) string {
	text = printable.Text(strings.ToValidUTF8(text[:min(len(text), tailBytes)], ""))
	if letters := []rune(text); len(letters) > maxLongLetters {
		text = string(letters[:maxLongLetters-1]) + "…"
	}
	return strings.TrimSpace(text)
}

// A Closing is what a turn's last message says.
type Closing struct {
	// Said is the question that it leaves open, or else how it sums up its work. Either is as from Short.
	Said string
	Asks bool
	// Whole is the part of the message that asks, as from Long. It is empty if Said has all of that.
	Whole string
}

// Read reads a message in Markdown.
func Read(message string) Closing {
	all := sentencesOf(message)
	for i := range slices.Backward(all) {
		if isOpen(all, i) {
			c := Closing{Said: Short(question(all, i)), Asks: true}
			if whole := Long(passage(all, i)); whole != c.Said {
				c.Whole = whole
			}
			return c
		}
	}
	return Closing{Said: Short(summary(all))}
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
	lead := leadIn(all, i)
	isLastChoice := lead.endsInColon() && all[i].startsItem && continuations.start(all[i])
	if all[i].place == inList && (lead.leadsIntoChoices() || isLastChoice) {
		i = slices.Index(all, lead)
	}
	s := all[i]
	if !s.isBare() && !s.endsInColon() {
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
		if isStatement && !before.endsInColon() {
			return cut(before.text, room) + " " + s.text
		}
	}
	return s.text
}

// passage returns the end of a message: the question at i with all that follows it, and as many of the lines before it as fit.
func passage(all []sentence, i int) string {
	var lines []string
	first := 0
	for j, s := range all {
		switch {
		case j > 0 && s.line == all[j-1].line:
			lines[len(lines)-1] += " " + s.text
		case s.startsItem:
			lines = append(lines, cmp.Or(s.label, "• ")+s.text)
		default:
			lines = append(lines, s.text)
		}
		if j == i {
			first = len(lines) - 1
		}
	}
	fits := func(lines []string) bool { return utf8.RuneCountInString(strings.Join(lines, "\n")) <= maxLongLetters }
	for first > 0 && fits(lines[first-1:]) {
		first--
	}
	// A long paragraph may have no room for the question at its end, which then comes first.
	if !fits(lines[first : first+1]) {
		lines[first] = lines[first][strings.LastIndex(lines[first], all[i].text):]
	}
	return strings.Join(lines[first:], "\n")
}

// listAt returns the first sentence of each item of the list that starts at i, if one does. A question keeps its answer.
func listAt(all []sentence, i int) string {
	const stops = ".,;:。，；："
	var items []string
	for _, s := range all[i:] {
		if s.place != inList || s.block != all[i].block {
			break
		}
		if s.startsItem {
			items = append(items, strings.TrimRight(s.text, stops))
		} else if len(items) > 0 && s.isAnswer() {
			items[len(items)-1] += " " + strings.TrimRight(s.text, stops)
		}
	}
	return strings.Join(items, " / ")
}

// summary returns the first sentences that tell something, since an agent begins with the outcome and ends with details.
func summary(all []sentence) string {
	var said string
	for i, s := range all {
		if s.place != inProse || s.hasQuestionMark() {
			continue
		}
		items := listAt(all, i+1)
		switch {
		case s.isSignpost() && items != "":
			return said + items
		case s.isFiller():
			continue
		case s.endsInColon() && items != "":
			return said + s.text + " " + items
		case s.endsInColon():
			return said + strings.TrimRight(s.text, ":：") + "…"
		}
		said += s.text + " "
		if width(said) >= minSummaryCells {
			return said
		}
	}
	if i := slices.IndexFunc(all, func(s sentence) bool { return s.startsItem }); i >= 0 {
		said += listAt(all, i)
	}
	if said != "" {
		return said
	}
	for _, place := range []place{inHeading, inProse, inQuote} {
		if i := slices.IndexFunc(all, func(s sentence) bool { return s.place == place }); i >= 0 {
			return strings.TrimRight(all[i].text, ":：")
		}
	}
	return ""
}
