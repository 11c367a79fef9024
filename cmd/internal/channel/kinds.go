package channel

import (
	"errors"
	"sort"

	"github.com/topicline/topicline/cmd/internal/config"
)

// A Message is what to post, as JSON, and where.
type Message struct {
	URL  string
	Body any
	// Confirms is set if a 200 answer means that the message was delivered.
	Confirms bool
}

var errInvalidURL = errors.New("its URL is not valid")

// For returns the message that a type of webhook at a URL takes.
func For(kind, url string, e Event) (Message, error) {
	return map[string]func(string, Event) (Message, error){
		config.Slack:   slack,
		config.Teams:   teams,
		config.Discord: discord,
		config.Ntfy:    ntfy,
		config.Webhook: func(url string, e Event) (Message, error) { return Message{url, e, true}, nil },
	}[kind](url, e)
}

// shorten returns text, or else the longest start of it that fits with an ellipsis.
func shorten(text string, fits func(string) bool) string {
	if fits(text) {
		return text
	}
	runes := []rune(text)
	n := sort.Search(len(runes), func(n int) bool { return !fits(string(runes[:n+1]) + "…") })
	return string(runes[:n]) + "…"
}
