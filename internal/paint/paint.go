package paint

import (
	"cmp"
	"strconv"
	"strings"
)

// A Paint is a style such as "bold #2e3440 on #a3be8c". Each of its parts is optional.
type Paint struct {
	FG, BG string
	Bold   bool
}

// Parse returns as much as it could read, and the first word that it could not.
func Parse(text string) (p Paint, wrong string) {
	next := &p.FG
	for word := range strings.FieldsSeq(text) {
		switch {
		case word == "bold":
			p.Bold = true
		case word == "on" && next == &p.FG:
			next = &p.BG
		case *next == "" && (word == "default" || ParseColor(word).Kind != None):
			*next = word
		default:
			return p, word
		}
	}
	if next == &p.BG && p.BG == "" {
		return p, "on"
	}
	return p, ""
}

// Of is Parse for text that has been checked.
func Of(text string) Paint {
	p, _ := Parse(text)
	return p
}

// OfLevel is the style of a level's text, among the colours of a config.
func OfLevel(colors map[string]string, level string) Paint {
	usual := ""
	switch level {
	case "ok":
		usual = "green"
	case "warn":
		usual = "yellow"
	case "error":
		usual = "red"
	}
	return Of(cmp.Or(colors[level], usual))
}

// Readable is the least contrast that text on a block has.
const Readable = 4.5

// Block returns the paint as a block of colour. One that names only a colour gets that as its background, and
// one that names none gets neutral's. The text takes one of neutral's two colours where that is readable.
func (p Paint) Block(neutral Paint) Paint {
	isColor := func(name string) bool { return ParseColor(name).Kind != None }
	switch {
	case isColor(p.BG) && isColor(p.FG):
		return p
	case isColor(p.FG):
		p.BG = p.FG
	case !isColor(p.BG):
		return Paint{neutral.FG, neutral.BG, p.Bold || neutral.Bold}
	}
	// A middle tone can need light text as it is, and dark text once it is reduced. It then takes
	// a background that nothing reduces, and one of black and white is readable on any of those.
	for _, p.BG = range [...]string{p.BG, strconv.Itoa(ParseColor(p.BG).Nearest().Value)} {
		for _, p.FG = range [...]string{neutral.BG, neutral.FG, "16", "231"} {
			if IsReadable(p.FG, p.BG) {
				return p
			}
		}
	}
	return p
}

// Neutral is the block for text that has no colour of its own, among the colours of a config.
func Neutral(colors map[string]string) Paint {
	return Of(colors["block"]).Block(Paint{FG: "255", BG: "238"})
}
