package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/tomledit"
	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/cmd/internal/topic/channel"
	"github.com/topicline/topicline/core"
)

var notified = []string{"waiting", "finished", "quiet", "error"}

// A storedChannel is a channel's table as the config spells it.
type storedChannel struct {
	Type    string
	Forward []string
	Quote   *bool
}

func storedChannels(text string) (map[string]storedChannel, error) {
	var file struct{ Channels map[string]storedChannel }
	err := tomledit.Decode(text, &file)
	return file.Channels, err
}

// desktopChannel returns the name of a config's first channel of that type, or "".
func desktopChannel(text string) string {
	channels, _ := storedChannels(text)
	for _, name := range slices.Sorted(maps.Keys(channels)) {
		if strings.EqualFold(cmp.Or(channels[name].Type, name), config.Desktop) {
			return name
		}
	}
	return ""
}

// withNotifications adds a desktop channel, or what is missing to the one that is there.
func withNotifications(path, text string) (string, error) {
	if err := tomledit.Decode(text, new(map[string]any)); err != nil {
		return "", fmt.Errorf("%s:%w", path, err)
	}
	channels, err := storedChannels(text)
	if err != nil {
		return "", fmt.Errorf("%s: a channel has a mistake, which `topicline config` names; mend it, then try again", path)
	}
	name := cmp.Or(desktopChannel(text), config.Desktop)
	set := func(key string, value any) {
		if err == nil {
			text, err = tomledit.Set(text, value, "channels", name, key)
		}
	}
	c, exists := channels[name]
	if exists && desktopChannel(text) == "" {
		return "", fmt.Errorf("%s: the channel %s has the type %.20q; give it another name, then try again", path, name, c.Type)
	}
	forward := slices.Clone(c.Forward)
	for _, kind := range notified {
		if !slices.Contains(forward, kind) {
			forward = append(forward, kind)
		}
	}
	if len(forward) > len(c.Forward) {
		set("forward", forward)
	}
	// A notification stays on the machine, so it may say what the agent said, unless the user has turned that off.
	if c.Quote == nil {
		set("quote", true)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

func notificationsTable() string {
	table, _ := withNotifications("", "") // An empty config takes any table.
	return table
}

// TryNotification sends one notification, and says how that went. Its error says what to do.
func TryNotification(ctx context.Context, p paths.Paths) (string, error) {
	c := config.Load(p)
	if !slices.ContainsFunc(slices.Collect(maps.Values(c.Channels)), func(c config.Channel) bool { return c.Type == config.Desktop }) {
		return "", errors.Join(errors.New("no notification was sent, because the desktop channel has a mistake; mend the config"), c.Err)
	}
	hello := status.Status{Value: "Notifications work. You will get one when a window needs you.", Level: core.OK}
	event := channel.Event{Time: time.Now(), Heading: "topicline", Status: hello}
	outcome, err := channel.Post(ctx, "your desktop", config.Channel{Type: config.Desktop}, event)
	if err == nil {
		return outcome, nil
	}
	cure := "allow notifications in the system's settings"
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" {
		cure = "use a desktop session with a notification server, such as dunst or mako"
	}
	return "", fmt.Errorf("the channel is set up, but its test notification was not shown: %w\n"+
		"%s, and run this command again; on a machine with no desktop, use a channel of the type ntfy", err, cure)
}
