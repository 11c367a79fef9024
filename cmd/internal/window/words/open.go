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
	s, after := all[i], all[i+1:]
	isRequest := s.isRequest()
	if s.place == inTable || !isRequest && !s.hasQuestionMark() || isReported(all, i) {
		return false
	}
	switch {
	case s.place == inQuote:
		isOwn := openers.start(s) || openPoints.start(s)
		return len(after) == 0 && isOwn && !leadIn(all, i).endsInColon()
	case isRequest && !s.leadsIntoChoices():
		return digression(s, after) <= maxSentencesAfterRequest
	case len(after) > 0 && after[0].isAnswer() && !offersOfWork.start(s):
		return false
	case s.place == inList && len(after) > 0 && s.hasAnswerBelow(after[0]) && !openPoints.in(leadIn(all, i)):
		return false
	case s.isAddressed():
		isAnsweredHeading := s.place == inHeading && len(after) > 0 && after[0].place == inProse && !sequels.in(after[0])
		return (!isAnsweredHeading || offersOfWork.in(s)) && digression(s, after) <= maxSentencesAfter
	case s.place == inList && openPoints.in(leadIn(all, i)):
		return digression(s, after) <= maxSentencesAfterRequest
	case s.place == inList && checklists.in(leadIn(all, i)):
		return false
	default:
		return len(after) == 0 || !s.mayBeAnsweredBy(after[0]) && digression(s, after) == 0
	}
}

// mayBeAnsweredBy is for a question that names nobody, which a writer may have asked in order to answer it.
func (s sentence) mayBeAnsweredBy(next sentence) bool {
	switch {
	case s.place == inHeading:
		return true
	case ignorance.in(next):
		return false
	case s.place == inList:
		goesOnInItem := next.block == s.block && !next.startsItem
		isChoice := alternatives.in(s) && next.line == s.line
		return goesOnInItem && !isChoice
	case next.place == inTable:
		return !alternatives.in(s)
	case next.place == inList:
		return explanations.in(s) || whys.in(s)
	case captions.areClause(s) && next.line == s.line:
		return true
	default:
		return (rhetorical.start(s) || whys.start(s)) && !decisions.in(s)
	}
}

// hasAnswerBelow is true in a list of common questions, where an item goes on with a line that is no choice.
func (s sentence) hasAnswerBelow(next sentence) bool {
	isChoice := alternatives.in(s) || offersOfWork.start(s) || decisions.in(s) || wishes.in(s)
	return next.block == s.block && !next.startsItem && next.line != s.line && !isChoice
}

// isAnswer is true of "No, it is safe" and "I checked, and it was", but not of "No tests have run".
func (s sentence) isAnswer() bool {
	return !s.startsItem && !conditions.start(s) && (verdicts.areClause(s) || reasons.start(s))
}

// digression counts the sentences after a question that do not belong to it. Its own paragraph belongs to it, as do lists, code,
// the lines that lead into those, and a paragraph or section that recommends a choice or says what the answer will bring.
func digression(question sentence, after []sentence) (count int) {
	belongs, sectionBelongs := question.block, false
	for _, s := range after {
		switch {
		case s.block == belongs:
		case s.place == inHeading:
			sectionBelongs = sequels.in(s) || choiceLabel(s.own) > 0
			if !sectionBelongs {
				count += maxSentencesAfter - 1
			}
		case sectionBelongs, s.place != inProse, s.endsInColon():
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
	marks := "?？؟"
	if last, _ := utf8.DecodeRuneInString(own[max(end, 0):]); unicode.Is(unicode.Greek, last) {
		marks += ";\u037e"
	}
	if !strings.ContainsAny(own[end+1:], marks) {
		return false
	}
	// A doubt in brackets, as in "It failed once (a flake?)", is put to nobody.
	aside := strings.LastIndexByte(own, '(')
	isAside := aside >= 0 && !strings.Contains(own[aside:max(end, aside)], ")") && strings.Contains(own[end+1:], "?)")
	return !isAside || offers.in(sentence{words: wordsOf(own[aside:])})
}

func (s sentence) isAddressed() bool {
	return (offers.in(s) || offersOfWork.in(s) || secondPerson.in(s)) && !readersOwn.in(s)
}

func (s sentence) endsInColon() bool {
	return strings.HasSuffix(s.text, ":") || strings.HasSuffix(s.text, "：")
}

// leadsIntoChoices is true of a question that a list completes, such as "Would you like me to:".
func (s sentence) leadsIntoChoices() bool {
	return s.endsInColon() && (openers.start(s) || choosers.start(s))
}

// isRequest is true if the work cannot go on without an answer, although no question mark says so.
func (s sentence) isRequest() bool {
	// A condition inside the promise, as in "Paste it and I'll fix it if I can", takes nothing from the request before that.
	before, _, isPromised := strings.Cut(s.words, " and i'll ")
	asked := sentence{words: before + " "}
	isConditional := conditions.in(asked)
	switch {
	case s.hasQuestionMark() || negations.in(s):
		return false
	case s.leadsIntoChoices():
		return true
	case s.place != inProse:
		return requests.start(s) && !isConditional
	case particles.end(s) || inversions.start(s) || s.namesAReply():
		return true
	case conditions.start(s):
		return false // What is asked only in case, as in "If it fails again, tell me which test", holds nothing up.
	case requests.in(s) || imperatives.startClause(s) || handBacks.areClause(s):
		return !isConditional || eitherWay.in(s)
	case invitations.in(s) && beforeGoingOn.in(s):
		return true
	case isConditional:
		return false
	case isPromised && reportsBack.in(asked):
		return true
	case needs.in(s):
		return inOrderToGoOn.in(s) || fromYou.in(s)
	default:
		return handOvers.start(s) && (inOrderToGoOn.in(s) || promises.in(s))
	}
}

// namesAReply is true of a sentence such as `To go on, reply "yes"`.
func (s sentence) namesAReply() bool {
	clauses := s.clauses()
	i := slices.IndexFunc(clauses, replies.start)
	if i < 0 || otherReplies.in(s) {
		return false
	}
	// "Say" and "type" also lead into an example or a command, which then stands in code and not in quotation marks.
	isQuoted := strings.Contains(s.own, `"_`) || strings.Contains(s.own, "“_")
	isReply := strings.Contains(s.words, " reply _") || strings.Contains(s.words, " with _")
	isAssent := assents.in(clauses[i]) || assents.start(s)
	return isReply || isAssent || isQuoted && (promises.in(s) || replies.start(s))
}

// isBare is true of a question that does not say what it is about.
func (s sentence) isBare() bool {
	isOneWord := strings.Count(s.words, " ") == 2 && width(s.text) == utf8.RuneCountInString(s.text) // Wide letters set no spaces.
	if isOneWord || continuations.start(s) || whichOnes.in(s) && utf8.RuneCountInString(s.text) < minContextCells {
		return true
	}
	empty := strings.Fields(emptyWords)
	return !slices.ContainsFunc(strings.Fields(s.words), func(word string) bool { return len(word) > 1 && !slices.Contains(empty, word) })
}

// isFiller is true of a sentence that tells nothing of the work, such as "Perfect!" or "Here is a summary:".
func (s sentence) isFiller() bool {
	isCheer := strings.HasSuffix(s.text, "!") && strings.Count(s.words, " ") <= 3
	return isCheer || s.isSignpost() || fillers.start(s)
}

func (s sentence) isSignpost() bool {
	return signposts.in(s) && s.endsInColon() || signposts.start(s) && len(s.text) < minSummaryCells
}
