package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/topicline/topicline/cmd/internal/channel"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/webhook"
)

// postForCLI posts the event on stdin, and prints the outcome, good or bad, on stdout.
func postForCLI(site config.Site, name string) error {
	var event channel.Event
	if err := json.NewDecoder(os.Stdin).Decode(&event); err != nil {
		return err
	}
	text, err := webhook.Post(name, site.Load().Channels[name], event)
	if err != nil {
		text = err.Error()
	}
	fmt.Println(text)
	return err
}
