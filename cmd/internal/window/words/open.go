package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// After this many sentences about something else, a message has moved on from what it put to its person.
const (
	maxSentencesAfter        = 5
	maxSentencesAfterRequest = 2
)

// isOpen reports whether a sentence asks the person something that the rest of the message leaves unanswered.
func isOpen(all []sentence, i int) bool {
	s := all[i]
	isRequest := s.isRequest()
	if s.place == inTable || s.place == inQuote || !isRequest && !s.hasQuestionMark() {
		return false
	}
	after := all[i+1:]
	if isRequest && !s.leadsIntoChoices() {
		return digression(s, after) <= maxSentencesAfterRequest
	}
	if isReported(all, i) || len(after) > 0 && answers.start(after[0]) && !after[0].startsItem {
		return false
	}
	if s.isAddressed() {
		isAnsweredHeading := s.place == inHeading && len(after) > 0 && after[0].place == inProse && !sequels.in(after[0])
		return !isAnsweredHeading && digression(s, after) <= maxSentencesAfter
	}
	if s.place == inList && checklists.in(leadIn(all, i)) {
		return false
	}
	if len(after) == 0 {
		return true
	}
	goesOnInItem := s.place == inList && after[0].block == s.block && !after[0].startsItem
	switch {
	case s.place == inHeading, rhetorical.start(s) && (goesOnInItem || s.place != inList):
		return false
	case goesOnInItem && !s.offersChoice(after[0]):
		return openPoints.in(leadIn(all, i)) && digression(s, after) <= 1
	case after[0].place == inTable:
		return alternatives.in(s) && digression(s, after) == 0
	}
	return digression(s, after) == 0
}

// digression counts the sentences after a question that do not belong to it. Its own paragraph belongs to it, as do lists, code,
// the lines that lead into those, and a paragraph that recommends a choice or says what the answer will bring.
func digression(question sentence, after []sentence) (count int) {
	belongs := question.block
	for _, s := range after {
		switch {
		case s.block == belongs:
		case s.place == inHeading:
			if !sequels.in(s) {
				count += maxSentencesAfter - 1
			}
		case s.place != inProse, strings.HasSuffix(s.text, ":"), strings.HasSuffix(s.text, "："):
		case sequels.in(s) || s.isRequest():
			belongs = s.block
		default:
			count++
		}
	}
	return count
}

// leadIn returns the sentence before the block that another stands in.
func leadIn(all []sentence, i int) sentence {
	for _, s := range slices.Backward(all[:i]) {
		if s.block != all[i].block {
			return s
		}
	}
	return sentence{}
}

// isReported is true of a question that is given as somebody else's, after words such as "The installer asks:".
func isReported(all []sentence, i int) bool {
	intro, _, hasIntro := strings.Cut(all[i].own, ": ")
	if !hasIntro && i > 0 {
		intro, hasIntro = strings.CutSuffix(all[i-1].own, ":")
	}
	if !hasIntro && all[i].place == inList {
		intro, hasIntro = strings.CutSuffix(leadIn(all, i).own, ":")
	}
	s := sentence{words: wordsOf(intro)}
	return hasIntro && reporting.in(s) && !openPoints.in(s) && !offers.in(s)
}

// hasQuestionMark looks past what may trail a question: brackets, an emoji, or a remark such as "(y/n)".
func (s sentence) hasQuestionMark() bool {
	own := s.own
	// Americans put the mark of their own question inside the quotation that ends it.
	if strings.HasSuffix(strings.TrimRight(s.text, `"”`), "?") && openers.start(s) {
		return true
	}
	end := strings.LastIndexFunc(own, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' })
	if !strings.ContainsAny(own[end+1:], "?？؟") {
		return false
	}
	// A doubt in brackets, as in "It failed once (a flake?)", is put to nobody.
	aside := strings.LastIndexByte(own, '(')
	isAside := aside >= 0 && !strings.Contains(own[aside:max(end, aside)], ")") && strings.Contains(own[end+1:], "?)")
	return !isAside || offers.in(sentence{words: wordsOf(own[aside:])})
}

func (s sentence) isAddressed() bool {
	return offers.in(s) || secondPerson.in(s) && !strings.HasPrefix(s.words, " why ")
}

// offersChoice is true of "Postgres or SQLite?", unless the answer follows on a line of its own, as in a list of common questions.
func (s sentence) offersChoice(next sentence) bool {
	return alternatives.in(s) && next.line == s.line
}

// leadsIntoChoices is true of a question that a list completes, such as "Would you like me to:".
func (s sentence) leadsIntoChoices() bool {
	return strings.HasSuffix(s.text, ":") && openers.start(s)
}

// isRequest is true if the work cannot go on without an answer, although no question mark says so.
func (s sentence) isRequest() bool {
	if s.hasQuestionMark() {
		return false
	}
	if s.leadsIntoChoices() {
		return true
	}
	// What is asked only in case, as in "If it fails again, tell me which test", holds nothing up.
	if conditions.start(s) || negations.in(s) {
		return false
	}
	isOwnVoice := s.place == inProse
	switch {
	case particles.end(s):
		return isOwnVoice
	case requests.in(s) || imperatives.startClause(s):
		return isOwnVoice || requests.start(s)
	case !isOwnVoice || conditions.in(s) && !replies.start(s):
		return false
	case needs.in(s):
		return inOrderToGoOn.in(s) || fromYou.in(s)
	case replies.start(s):
		namesTheAnswer := strings.Contains(s.own, "_") || assents.in(s)
		return namesTheAnswer && !otherReplies.start(s)
	}
	return handOvers.start(s) && (inOrderToGoOn.in(s) || promises.in(s))
}

// isBare is true of a question that does not say what it is about.
func (s sentence) isBare() bool {
	if continuations.start(s) || whichOnes.in(s) && utf8.RuneCountInString(s.text) < minContextCells {
		return true
	}
	for word := range strings.FieldsSeq(s.words) {
		if len(word) > 1 && !strings.Contains(emptyWords, " "+word+" ") {
			return false
		}
	}
	return true
}

// isFiller is true of a sentence that tells nothing of the work, such as "Perfect!" or "Here is a summary:".
func (s sentence) isFiller() bool {
	isCheer := strings.HasSuffix(s.text, "!") && strings.Count(s.words, " ") <= 3
	isSignpost := strings.HasSuffix(s.text, ":") && signposts.in(s)
	return isCheer || isSignpost || fillers.start(s)
}
