package channel

import "strings"

// slack is for an incoming webhook. With markup off and the
// three special characters escaped, a value can mention no one.
func slack(url string, e Event) (message, error) {
	heading, body := e.inChat()
	text := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(heading + body)
	isOK := func(word string) bool { return word == "ok" }
	return message{url: url, body: map[string]any{"text": text, "mrkdwn": false}, confirms: isOK}, nil
}
