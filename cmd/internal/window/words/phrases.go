package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Phrases are in lower case, with commas between them. They are constants and not regular expressions, which every hook would compile.
type phrases string

func (p phrases) in(s sentence) bool { return p.match(s, strings.Contains) }

func (p phrases) end(s sentence) bool {
	return p.match(sentence{words: strings.TrimSpace(s.words)}, strings.HasSuffix)
}

// startClause also takes "and" for the start of a clause, as in "Run it and tell me what happens".
func (p phrases) startClause(s sentence) bool {
	s.own = strings.ReplaceAll(s.own, " and ", ", ")
	return slices.ContainsFunc(s.clauses(), p.start)
}

// areClause reports whether one of the phrases is a whole clause.
func (p phrases) areClause(s sentence) bool {
	return slices.ContainsFunc(s.clauses(), func(clause sentence) bool {
		for _, opening := range []string{" so", " and"} {
			clause.words = strings.TrimPrefix(clause.words, opening)
		}
		return p.match(clause, func(text, part string) bool { return strings.TrimSpace(text) == strings.TrimSpace(part) })
	})
}

func (s sentence) clauses() (clauses []sentence) {
	for clause := range strings.FieldsFuncSeq(s.own, func(r rune) bool { return strings.ContainsRune(",;:—–、，", r) }) {
		clauses = append(clauses, sentence{words: wordsOf(clause)})
	}
	return clauses
}

// start looks past an opening word such as "so" or "please".
func (p phrases) start(s sentence) bool {
	if p.match(s, strings.HasPrefix) {
		return true
	}
	first, rest, _ := strings.Cut(strings.TrimPrefix(s.words, " "), " ")
	isOpening := slices.Contains([]string{"so", "please", "just", "but", "now", "then", "and"}, first)
	return isOpening && p.match(sentence{words: " " + rest}, strings.HasPrefix)
}

func (p phrases) match(s sentence, has func(text, part string) bool) bool {
	for phrase := range strings.SplitSeq(string(p), ",") {
		phrase = strings.TrimSpace(phrase)
		first, _ := utf8.DecodeRuneInString(phrase)
		switch {
		case unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul): // These set no spaces around a word.
			if has(strings.TrimPrefix(s.words, " "), phrase) {
				return true
			}
		case strings.Contains(s.words, phrase) && has(s.words, " "+phrase+" "):
			return true
		}
	}
	return false
}

// These tell whom a question is put to.
const (
	offers phrases = `want me, like me, should i, shall i, should we, shall we, may i, can i, do you,
		would you, could you, can you, did you,
		are you, have you, want to, ok to, okay to, ready to, ready for, sound good, sounds good, look good, look right, make sense, thoughts,
		proceed, go ahead`
	openers phrases = `want me, do you, would you, should i, shall i, should we, shall we, can you,
		could you, which do you, which would you, how would you, what would you, how do you want, what do you want`
	choosers phrases = `choose one, pick one, select one`
	// An agent never answers its own offer, whatever follows that.
	offersOfWork phrases = `want me, do you want, would you like, shall i,
		voulez vous, veux tu, soll ich, quieres que, quer que, vuoi che, хотите, 要不要, 要我`
	secondPerson phrases = `you, your, you'd, you're, you've, prefer, preference, vous, tu, sie, du,
		quieres, prefieres, você, quer, вы, ますか, でしょうか, ですか, 你, 您, 是否, 까요`
	alternatives phrases = `or, which, ou, oder, o, или, 还是, どちら`
	// rhetorical questions are those that a writer asks in order to answer them.
	rhetorical phrases = `how, what, what's, where, who, the, result, root cause, bottom line, do you need to`
	whys       phrases = `why, pourquoi, warum, por qué, por que, perché, почему, なぜ, 为什么`
	// captions stand alone before their answer, as in "Fix? A mutex."
	captions phrases = `fix, cause, impact, catch, risk, status, downside, solution, outcome`
	// readersOwn are questions that a writer puts into the reader's mouth.
	readersOwn phrases = `do you need to, mean for you, why would you, why you`
	// decisions, wishes and ignorance show that such a question is meant after all.
	decisions phrases = `should, shall`
	wishes    phrases = `want, like, prefer, your`
	ignorance phrases = `i need, i'll need, couldn't find, can't find, could not find, cannot find, don't know, can't tell, not sure,
		once i know, let me know, tell me`
	explanations phrases = `changed, happened, wrong, fixed, work, works, next, left, new, mean, matter, found, did`
	verdicts     phrases = `yes, no, nope, yep, not quite, not really, not yet, not exactly, probably not,
		it is, it isn't, it was, it wasn't,
		it does, it doesn't, it did, it didn't, oui, non, ja, nein, да, нет, はい, いいえ, 是的`
	reasons   phrases = `because, turns out, it turns out, it turned out, short answer, the answer, answer, parce que, weil, porque, 因为`
	reporting phrases = `asks, asked, asking, prints, printed, says, said, shows, showed, displays, prompts, prompted, prompt, reads,
		outputs, you'll see, you will see, faq, answers, answered, for example, examples, such as, q, stopped at, stops at, hangs at`
	checklists phrases = `check, checks, checked, checklist, verify, verifies, verified, test, tests, review, reviewed, criteria, evaluates,
		ask yourself, look for, covers`
	openPoints phrases = `question, questions, clarify, clarification, decide, decision, decisions, confirm, input, to know, before i`
	// sequels are what follows a question without answering it.
	sequels phrases = `recommend, recommended, recommendation, suggest, suggestion, i'd, i would, i'll, i will, i can, i could, i lean,
		i'm leaning, i think, my, prefer, default, option, options, either, both, otherwise, if, once, let me know, tell me, sources, source,
		references, note, next steps, おすすめ, 推奨, 建议, 推荐`
)

// These make a request of a sentence with no question mark. "Let me know if…" is none of them, because it closes most finished turns.
const (
	requests phrases = `let me know which, let me know whether, let me know what you'd, let me know what you want,
		let me know what you prefer, let me know how you'd, let me know how you want, let me know how you would, let me know your,
		let me know once, let me know when it's, let me know when that's, let me know when you've, let me know when you're done,
		awaiting confirmation, awaiting approval, waiting for confirmation, waiting for approval, please confirm, please choose,
		please pick, please select, please clarify, please specify, please provide, please share, please paste, please send, please tell,
		please advise, please approve, please decide, please reply, please answer, waiting for you, waiting for your, waiting on your,
		awaiting your, wait for your, i need you to, i'll need you to, i need your, i'll need your, i need to know, the output here,
		paste it here, paste them here,
		veuillez confirmer, merci de confirmer, veuillez choisir, dites moi quel, dites moi quelle, bitte bestätige, bitte bestätigen,
		bitte wähle, bitte wählen, por favor confirma, por favor confirme, dime cuál, подтвердите, выберите, уточните, предоставьте,
		教えてください, 選んでください, 選択してください, お選びください, ご指示ください, 请确认, 請確認, 请选择, 請選擇, 请提供, 請提供,
		告诉我, 告訴我, 发给我, 发我, 截图给我, 回复我, 请回复, 請回覆, 선택해 주세요`
	// imperatives count at the start of a clause, since a log can also "tell me what" failed.
	imperatives phrases = `tell me which, tell me whether, tell me what, tell me how, tell me where, tell me when`
	// handBacks leave a choice to the person if they stand alone, which they do not in "I kept it, per your call".
	handBacks phrases = `your call, it's your call, up to you, it's up to you, pick one, choose one, take your pick`
	// inversions make a question of the sentence that they start.
	inversions phrases = `could you, can you, want me to, do you want, would you like`
	// particles make a question of the sentence that they end.
	particles phrases = `でしょうか, ますか, ですか, ませんか, 까요, 吗, 嗎`
	// eitherWay keeps a request whose "if" means "whether".
	eitherWay phrases = `confirm, which, whether, clarify`
	// invitations close most finished turns, and block only with words such as those of beforeGoingOn.
	invitations   phrases = `let me know if, please review, take a look`
	beforeGoingOn phrases = `before i, before we, before proceeding, before continuing`
	conditions    phrases = `if, in case, should you, whenever, next time, anytime, any time, feel free,
		si, falls, wenn, если, 如果, 如有, 如需, 若, 有问题, 任何, 下次, もし`
	negations phrases = `no need, need no, need nothing, don't need, not need, no longer, no more, please note,
		あれば, 場合は, 必要なら, 随时, 告诉我们, 发我们, 告诉我的, 发给我的, 发我的`
	needs phrases = `i need, i'll need, i will need, i'd need, i still need, i just need,
		i only need, i also need, we need, i can't,
		i cannot, i'm blocked, i am blocked`
	inOrderToGoOn phrases = `to go on, to continue, to proceed, to finish, to start, to begin, to get started, to go ahead, to move forward,
		before i, before proceeding, before continuing, so i can, so that i can, continue without, proceed without, go on without,
		continue until, proceed until`
	fromYou      phrases = `from you, your approval, your confirmation, your decision, your go ahead, your permission, your input`
	replies      phrases = `reply, respond with, answer with, say, type`
	otherReplies phrases = `reply to, say you, say that, say a, say we, say the`
	assents      phrases = `yes, go, ok, reply with, to confirm, to proceed, to continue, to start, number, letter`
	handOvers    phrases = `please, tell me, give me, send me, send, paste, share, provide, pick, choose, point me,
		approve, confirm, once you confirm,
		once you tell, once you choose, once you pick, once you provide, once you share, once you approve`
	reportsBack phrases = `let me know, tell me, say the word`
	promises    phrases = `i'll, i will, i can`
)

// These tell whether a sentence makes sense alone.
const (
	continuations phrases = `or, otherwise, alternatively, if so, if not, ou, oder, или, 还是, 或者, それとも`
	whichOnes     phrases = `lequel, laquelle, welche, welcher, welches, cuál, qual, какой, どちら, どれ, よろしい, 哪, 어느`
	fillers       phrases = `let me, let's, feel free, i hope, hope this, now i have, now i understand, now i see, i now have, i have all,
		i have enough, you're right, you're absolutely right, good question, great question, good catch, good point, thanks, thank you`
	signposts phrases = `here's, here is, here are, summary, as follows`

	emptyWords = `a about ahead all an and any anything apply approach approaches are best both call can change changes choice choose
		confirm continue could direction do does either else fine first fix for go good how i if implement is it keep going
		know land let like look looks make me now of ok okay on one ones option options or path pick plan please prefer
		preference proceed rather ready right sense shall should so sound sounds start take tell that the them these think
		this those thoughts to use want way we what what's which with work works worth would you you'd your`
)
