package channel

import "github.com/topicline/topicline/cmd/internal/config"

// A Message is what to post, as JSON, and where.
type Message struct {
	URL  string
	Body any
	// Confirms is set if a 200 answer means that the message was delivered.
	Confirms bool
}

// For returns the message that a type of webhook at a URL takes.
func For(kind, url string, e Event) (Message, error) {
	return map[string]func(string, Event) (Message, error){
		config.Slack: slack,
		config.Teams: teams,
	}[kind](url, e)
}
