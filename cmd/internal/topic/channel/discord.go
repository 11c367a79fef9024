package channel

import (
	"net/url"
	"regexp"
	"strings"
	"unicode/utf16"
)

// discord cannot have Markdown turned off, so the text is escaped. Nobody is mentioned, and no link unfolds.
func discord(address string, e Event) (message, error) {
	const maxCharacters, suppressEmbeds = 2000, 4
	u, err := url.Parse(address)
	if err != nil {
		return message{}, errInvalidURL
	}
	// Only with this does the answer say whether the message was posted.
	query := u.Query()
	query.Set("wait", "true")
	u.RawQuery = query.Encode()

	link := ""
	if e.URL != "" && len(e.URL) < maxCharacters/2 && !strings.ContainsAny(e.URL, "<>") {
		link = "\n<" + e.URL + ">"
	}
	heading, body := e.inChat()
	content := func(body string) string { return escapeMarkdown(heading+body) + link }
	body = shorten(body, func(body string) bool { return len(utf16.Encode([]rune(content(body)))) <= maxCharacters })
	return message{url: u.String(), confirms: always, reasonField: "message", body: map[string]any{
		"content": content(body), "allowed_mentions": map[string]any{"parse": []string{}}, "flags": suppressEmbeds,
	}}, nil
}

// escapeMarkdown leaves addresses as they are, because Discord reads no markup in one and would keep the backslashes.
func escapeMarkdown(text string) string {
	const address, listMark, markup = `https?://[^\s<]*[^\s<.,:;"')\]]`, `^ *\d*[-+.]`, "[\\\\*_~`|<>#@\\[\\]()]"
	return regexp.MustCompile("(?m)"+address+"|"+listMark+"|"+markup).ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasPrefix(match, "http") {
			return match
		}
		return match[:len(match)-1] + `\` + match[len(match)-1:]
	})
}
