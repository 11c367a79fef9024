package channel

import "strings"

// slack is for an incoming webhook. With markup off and the
// three special characters escaped, a value can mention no one.
func slack(url string, e Event) (Message, error) {
	text := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(e.heading() + e.body())
	return Message{url, map[string]any{"text": text, "mrkdwn": false}, true}, nil
}
