package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/topicline/topicline/cmd/internal/text/printable"
)

// Some Markdown takes a time to parse that grows with the square of its size, so only the two ends of a long message are read.
const (
	headBytes = 1 << 10
	tailBytes = 7 << 10
)

// A place is the kind of block that a sentence stands in. Code has no sentences.
type place int

const (
	inProse place = iota
	inList
	inHeading
	inQuote
	inTable
)

type sentence struct {
	text string
	// own is the text with each byte of code and of quotations replaced by an underscore, since those are not the agent's words.
	own string
	// words are those of own in lower case, with a space on both sides of each.
	words string
	place place
	// block counts the paragraphs, lists and so on, and line counts the lines.
	block, line int
	startsItem  bool
	// label is the one before it, such as "A) ", if it starts a choice that Markdown does not know as an item.
	label string
}

// A reader turns the blocks of a message into sentences.
type reader struct {
	source      []byte
	all         []sentence
	block, line int
	// text and own are the current paragraph's, as in a sentence. They are always of the same length.
	text, own strings.Builder
}

func sentencesOf(message string) []sentence {
	r := reader{source: []byte(withoutStrayFence(printable.Text(ends(message))))}
	for block := range parser.New().Parse(r.source).Children() {
		r.block++
		r.readBlock(block, inProse)
	}
	return r.all
}

// ends leaves out the middle of a long message, in such a way that code stays code and prose stays prose.
func ends(message string) string {
	if len(message) <= headBytes+tailBytes {
		return message
	}
	start := len(message) - tailBytes
	start += strings.IndexByte(message[start:len(message)-headBytes], '\n') + 1
	head := message[:headBytes]
	return head + "\n" + openFence(head) + "\n\n" + openFence(message[:start]) + "\n" + message[start:]
}

// withoutStrayFence mends a message that has one block of code inside another. Markdown takes the outer block's last fence for the
// start of a new one, which would hide the rest of the message.
func withoutStrayFence(message string) string {
	fence := openFence(message)
	at := strings.LastIndex(message, "\n"+fence+"\n")
	if fence == "" || at < 0 || openFence(message[:at]) != "" {
		return message
	}
	return message[:at] + strings.Replace(message[at:], fence, "", 1)
}

// openFence returns the fence of the block of code that a text ends in, if it ends in one.
func openFence(text string) (fence string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		rest := strings.TrimLeft(line, "`~")
		marks := line[:min(len(line)-len(rest), headBytes)]
		switch {
		case fence == "" && len(marks) >= 3 && !strings.Contains(rest, "`"):
			fence = marks
		case rest == "" && strings.HasPrefix(marks, fence):
			fence = ""
		}
	}
	return fence
}

func (r *reader) readBlock(node ast.Node, in place) {
	switch node.Kind() {
	case ast.KindHeading:
		r.readParagraph(node, inHeading)
		return
	case ast.KindParagraph:
		r.readParagraph(node, in)
		return
	case ast.KindBlockquote:
		in = inQuote
	case ast.KindList:
		in = max(in, inList)
	}
	first := len(r.all)
	for child := range node.Children() {
		r.readBlock(child, in)
	}
	isOuterItem := node.Kind() == ast.KindListItem && node.Parent().Parent().Kind() == ast.KindDocument
	if isOuterItem && first < len(r.all) {
		r.all[first].startsItem = true
	}
}

func (r *reader) readParagraph(node ast.Node, in place) {
	r.text.Reset()
	r.own.Reset()
	r.readInline(node)
	owns := strings.Split(r.own.String(), "\n")
	for i, line := range strings.Split(r.text.String(), "\n") {
		r.readLine(line, withoutQuotations(owns[i]), in)
	}
}

func (r *reader) readInline(node ast.Node) {
	write := func(text string, isOwn bool) {
		text = strings.ReplaceAll(text, "\n", " ")
		r.text.WriteString(text)
		if !isOwn {
			text = strings.Repeat("_", len(text))
		}
		r.own.WriteString(text)
	}
	switch node := node.(type) {
	case *ast.Text:
		write(node.Value.Value(r.source), true)
		if node.SoftLineBreak() || node.HardLineBreak() {
			r.text.WriteByte('\n')
			r.own.WriteByte('\n')
		}
	case *ast.CodeSpan:
		write(node.Value.Value(r.source), false)
	case *ast.AutoLink:
		write(node.Label.Value(r.source), false)
	case *ast.RawHTML: // Agents write <name> for a placeholder far more often than they write HTML.
		write(node.Value.Value(r.source), false)
	case *ast.Link, *ast.Image: // A link's text is the title of somebody else's page, which may well be a question.
		start := r.own.Len()
		for child := range node.Children() {
			r.readInline(child)
		}
		own := []byte(r.own.String())
		r.own.Reset()
		r.own.Write(mask(own, start, len(own)))
	default:
		for child := range node.Children() {
			r.readInline(child)
		}
	}
}

func mask(own []byte, start, end int) []byte {
	for i := start; i < end; i++ {
		if own[i] != '\n' {
			own[i] = '_'
		}
	}
	return own
}

// withoutQuotations masks what stands between quotation marks, and a question mark that is part of an address or an expression.
func withoutQuotations(line string) string {
	own := []byte(line)
	for _, marks := range [][2]string{{`"`, `"`}, {"“", "”"}, {"„", "“"}, {"«", "»"}, {"「", "」"}, {" '", "'"}, {"‘", "’"}} {
		for at := 0; ; {
			before, rest, _ := strings.Cut(line[at:], marks[0])
			inside, _, isClosed := strings.Cut(rest, marks[1])
			if !isClosed {
				break
			}
			start := at + len(before) + len(marks[0])
			mask(own, start, start+len(inside))
			at = start + len(inside) + len(marks[1])
		}
	}
	for i, c := range own {
		if c == '?' && strings.HasSuffix(line[:i], "= ") {
			own[i] = '_' // It is a parameter of a query.
		}
		if c != '?' || i+1 == len(own) {
			continue
		}
		next := own[i+1]
		isInsideWord := next < unicode.MaxASCII && !strings.ContainsRune(" ?!)]*", rune(next))
		// French sets a space before the mark too, but then starts a new sentence, as a ? b : c does not.
		isOperator := i > 0 && own[i-1] == ' ' && i+2 < len(own) && !unicode.IsUpper(rune(own[i+2]))
		if isInsideWord || isOperator {
			own[i] = '_'
		}
	}
	return string(own)
}

func (r *reader) readLine(text, own string, in place) {
	r.line++
	label := choiceLabel(own)
	block := r.block
	switch {
	case strings.HasPrefix(text, "|"):
		in = inTable
	case label > 0 && in == inProse:
		in = inList
		// Choices that Markdown does not know as a list are one list, also with blank lines between them.
		block = -r.block
		if len(r.all) > 0 && r.all[len(r.all)-1].block < 0 {
			block = r.all[len(r.all)-1].block
		}
	case in != inList:
		label = 0
	}
	if in == inList {
		for _, tick := range []string{"✅", "✓", "✔", "❌", "✗"} {
			own = strings.ReplaceAll(own, "? "+tick, ": "+tick) // The tick answers it.
		}
	}
	// UAX 29 goes on after a full stop if a small letter follows, so code at the start of a sentence has to look like a capital.
	parts := sentences.FromString(strings.ReplaceAll(own[label:], "_", "X"))
	for start := label; parts.Next(); {
		end := len(strings.TrimSuffix(own[:label+parts.End()], "（")) // UAX 29 leaves this with the sentence before it.
		if end < len(own) && endsInAbbreviation(own[start:end]) {
			continue
		}
		s := sentence{
			text: strings.TrimSpace(text[start:end]), own: strings.TrimSpace(own[start:end]), words: wordsOf(own[start:end]),
			place: in, block: block, line: r.line, label: text[:label], startsItem: block < 0 && start == label,
		}
		if strings.ContainsFunc(s.text, unicode.IsLetter) {
			r.all = append(r.all, s)
		}
		start = end
	}
}

// choiceLabel returns the length of a label such as "A) ", "(b) " or "Option 2: " at the start of a line, or zero.
func choiceLabel(line string) int {
	rest, isOption := strings.CutPrefix(line, "Option ")
	mark, rest, found := strings.Cut(rest, " ")
	name := strings.Trim(mark, "().:")
	isName := len(name) == 1 && strings.ContainsAny(name, "ABCDEFabcdef123456789")
	// "Option 2 is quicker" is a sentence about a choice, and needs its first words.
	first, _ := utf8.DecodeRuneInString(rest)
	isSetOff := !strings.HasSuffix(mark, name) || isOption && !unicode.IsLower(first)
	if found && (isName && isSetOff || mark == "•") {
		return len(line) - len(strings.TrimLeft(rest, "—–- "))
	}
	return 0
}

func endsInAbbreviation(text string) bool {
	last := text[strings.LastIndexAny(strings.TrimSpace(text), " (")+1:]
	return slices.Contains([]string{"e.g.", "i.e.", "vs.", "cf.", "approx.", "incl."}, strings.TrimSpace(last))
}

func wordsOf(own string) string {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' && r != '_' }
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(own, "’", "'")), isGap), " ") + " "
}
