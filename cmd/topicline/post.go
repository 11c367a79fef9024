package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/topicline/topicline/cmd/internal/channel"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/publish"
)

func (g *globals) publisher() (*publish.Publisher, error) {
	site, err := g.site()
	return &publish.Publisher{Site: site, Post: g.post}, err
}

// post has topicline-mcp post to a webhook, which keeps net/http out of this
// program. It passes only the channel's name: the URL stays in the config.
func (g *globals) post(name string, _ config.Channel, e channel.Event) (string, error) {
	program, err := config.Program("topicline-mcp")
	if err != nil {
		return "", err
	}
	event, err := json.Marshal(e)
	if err != nil {
		return "", err
	}
	cmd := exec.Command(program, "--config="+g.config, "--post="+name)
	cmd.Stdin = bytes.NewReader(event)
	out, err := cmd.Output()
	switch text := strings.TrimSpace(string(out)); {
	case err == nil:
		return text, nil
	case text == "":
		return "", fmt.Errorf("%s: %w", program, err)
	default:
		return "", errors.New(text)
	}
}
