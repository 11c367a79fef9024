package channel

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"strings"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/core"
)

var ntfyPriorities = map[core.Level]int{core.Info: 3, core.OK: 3, core.Warn: 4, core.Error: 5}

// ntfy takes a topic's URL. JSON goes to the server's root, and has the topic inside.
func ntfy(address string, e Event) (message, error) {
	// ntfy makes an attachment of a longer message, and refuses a longer request.
	const maxMessageBytes, maxRequestBytes = 4000, 8000
	u, err := url.Parse(address)
	if err != nil {
		return message{}, errInvalidURL
	}
	root, topic := path.Split(strings.TrimSuffix(u.Path, "/"))
	u.Path = root
	if topic == "" {
		return message{}, errors.New("its URL does not end with an ntfy topic, as https://ntfy.sh/my-topic does")
	}
	body := map[string]any{"topic": topic, "title": e.heading(), "priority": ntfyPriorities[e.Level]}
	if e.URL != "" {
		body["click"] = e.URL
	}
	body["message"] = shorten(cmp.Or(e.body(), "(no visible text)"), func(text string) bool {
		body["message"] = text
		request, _ := printable.JSON(body)
		return len(text) <= maxMessageBytes && len(request) <= maxRequestBytes
	})
	return message{url: u.String(), body: body, confirms: always, reasonField: "error"}, nil
}
