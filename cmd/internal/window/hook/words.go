package hook

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/topicline/topicline/cmd/internal/text/printable"
)

const (
	maxSaidCells = 160
	// A paragraph is read from its last maxParagraphBytes, which bounds the work on a huge one.
	maxParagraphBytes = 16 << 10
	questionMarks     = "?？؟"
	// closers may stand between a sentence's last mark and the space after it.
	closers = `*_)]"'”’»」）`
)

func short(text string) string {
	return printable.Short(strings.ToValidUTF8(text[:min(len(text), 8*maxSaidCells)], ""), maxSaidCells)
}

// lastWords returns the question that the last paragraph of a Markdown message asks, or else its last sentence.
// A list of choices at the end belongs to the question before it.
func lastWords(message string) (said string, asks bool) {
	all := paragraphs(message)
	if len(all) == 0 {
		return "", false
	}
	last := sentences(all[len(all)-1])
	if len(all) > 1 && listMark(all[len(all)-1]) != "" && !strings.HasPrefix(all[len(all)-2], "#") {
		if before := sentences(all[len(all)-2]); len(before) > 0 && isQuestion(before[len(before)-1]) {
			last = append(before[len(before)-1:], last...)
		}
	}
	for _, sentence := range slices.Backward(last) {
		if said = cmp.Or(said, sentence); isQuestion(sentence) {
			return short(plain(sentence)), true
		}
	}
	return short(plain(said)), false
}

// paragraphs leaves out blocks of code, whether fenced or indented, and horizontal rules.
func paragraphs(message string) (all []string) {
	var fence string
	var paragraph strings.Builder
	for line := range strings.Lines(message + "\n\n") {
		text := strings.TrimSpace(line)
		marks := text[:len(text)-len(strings.TrimLeft(text, "`~"))]
		isIndented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
		switch {
		case fence != "":
			if marks == text && strings.HasPrefix(marks, fence) {
				fence = ""
			}
			continue
		case len(marks) >= 3 && !strings.Contains(text[len(marks):], "`"):
			fence = marks
		case strings.Trim(text, "-*_= ") != "" && (!isIndented || paragraph.Len() > 0):
			paragraph.WriteString(text + "\n")
			continue
		}
		if paragraph.Len() > 0 {
			all = append(all[max(len(all)-1, 0):], paragraph.String()[max(paragraph.Len()-maxParagraphBytes, 0):])
			paragraph.Reset()
		}
	}
	return all
}

// sentences splits a paragraph at line ends and after a final mark, but never inside `code`.
func sentences(paragraph string) (all []string) {
	for line := range strings.Lines(paragraph) {
		line = strings.TrimPrefix(line, listMark(line))
		start, inCode := 0, false
		for i, r := range line {
			if r == '`' {
				inCode = !inCode && strings.Contains(line[i+1:], "`")
			}
			if inCode || i < start || !strings.ContainsRune(".!。！\n"+questionMarks, r) {
				continue
			}
			rest := strings.TrimLeft(line[i+utf8.RuneLen(r):], closers+"!?")
			// French sets a space before the mark too, but then starts a new sentence, as a ? b : c does not.
			next, _ := utf8.DecodeRuneInString(strings.TrimSpace(rest) + "A")
			if strings.HasSuffix(line[:i], " ") && !unicode.IsUpper(next) && r != '\n' {
				continue
			}
			if r >= utf8.RuneSelf || rest == "" || rest[0] == ' ' || rest[0] == '\n' {
				if sentence := strings.TrimSpace(line[start : len(line)-len(rest)]); strings.ContainsFunc(sentence, unicode.IsLetter) {
					all = append(all, sentence)
				}
				start = len(line) - len(rest)
			}
		}
	}
	return all
}

func isQuestion(sentence string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(sentence, closers+"!"))
	// What stands in quotes or in code is not the agent's own request.
	own := strings.ToLower(sentence[:strings.IndexAny(sentence+"`", "`\"“")])
	isRequest := slices.ContainsFunc(requests, func(request string) bool { return strings.Contains(own, request) })
	return isRequest || strings.ContainsRune(questionMarks, last)
}

// listMark returns the bullet or the number that a line starts with, and the space after it.
func listMark(line string) string {
	mark, _, found := strings.Cut(line, " ")
	rest := strings.TrimLeft(mark, "0123456789")
	if found && (mark == "-" || mark == "*" || mark == "+" || rest != mark && (rest == "." || rest == ")")) {
		return mark + " "
	}
	return ""
}

func plain(markdown string) string {
	return strings.TrimLeft(strings.NewReplacer("**", "", "`", "").Replace(markdown), "#> ")
}

// requests ask for an answer with no question mark. "Let me know if…" is none of them, because it closes most finished turns.
var requests = []string{
	"let me know which", "let me know whether", "tell me which", "tell me whether",
	"please confirm", "please choose", "please pick", "please clarify", "please specify",
}
