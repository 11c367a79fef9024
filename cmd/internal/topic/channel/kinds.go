package channel

import (
	"errors"
	"sort"

	"github.com/topicline/topicline/cmd/internal/config"
)

// A message is what to post, as JSON, and where, with the rules by which its service answers.
type message struct {
	url  string
	body any
	// confirms reports whether a 200 answer with this word in it proves delivery. It is nil if no answer does.
	confirms func(word string) bool
	// reasonField is the member of a JSON error that explains it, if the service has one.
	reasonField string
}

func always(string) bool { return true }

var errInvalidURL = errors.New("its URL is not valid")

// messageFor returns the message that a type of webhook at a URL takes.
func messageFor(kind, url string, e Event) (message, error) {
	return map[string]func(string, Event) (message, error){
		config.Slack:   slack,
		config.Teams:   teams,
		config.Discord: discord,
		config.Ntfy:    ntfy,
		config.Webhook: func(url string, e Event) (message, error) { return message{url: url, body: e, confirms: always}, nil },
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
