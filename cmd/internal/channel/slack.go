package channel

import "strings"

// Slack returns the body for an incoming webhook. With markup off and the
// three special characters escaped, a value can mention no one.
func Slack(e Event) any {
	text := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(e.heading() + e.body())
	return map[string]any{"text": text, "mrkdwn": false}
}
