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
	// The first group is a list's mark at the start of a line.
	markup := regexp.MustCompile("(?m)^( *\\d*)([-+.])|([\\\\*_~`|<>#@\\[\\]()])")
	content := func(body string) string { return markup.ReplaceAllString(e.heading()+body, `$1\$2$3`) + link }
	body := shorten(e.body(), func(body string) bool { return len(utf16.Encode([]rune(content(body)))) <= maxCharacters })
	return message{url: u.String(), confirms: always, reasonField: "message", body: map[string]any{
		"content": content(body), "allowed_mentions": map[string]any{"parse": []string{}}, "flags": suppressEmbeds,
	}}, nil
}
