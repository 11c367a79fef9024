package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/cmd/internal/text/typo"
)

// The built-in channel, and the types of the others.
const (
	Statusline = "statusline"
	Log        = "log"
	Slack      = "slack"
	Teams      = "teams"
	Discord    = "discord"
	Ntfy       = "ntfy"
	Webhook    = "webhook"
	NATS       = "nats"
	Desktop    = "desktop"
)

// The alerts, which forward takes beside the levels.
const (
	Overdue  = "overdue"
	Waiting  = "waiting"
	Finished = "finished"
	Quiet    = "quiet"
)

// DefaultBucket is the bucket of a shared channel that names none, and the hub's.
const DefaultBucket = "topicline"

// channelKeys are the keys that each type takes.
var channelKeys = map[string]string{
	Log:     "path forward quote",
	Desktop: "forward quote",
	Slack:   "url url_env forward quote",
	Teams:   "url url_env forward quote",
	Discord: "url url_env forward quote",
	Webhook: "url url_env forward quote",
	Ntfy:    "url url_env token token_env forward quote",
	NATS:    "url url_env creds ca bucket name show share",
}

// A Channel is one [channels.NAME] table.
type Channel struct {
	Type     string `toml:"type"`
	URLEnv   string `toml:"url_env,omitempty"`
	TokenEnv string `toml:"token_env,omitempty"`
	// Path is a log's file, or empty for topics.log beside the registry.
	Path    string   `toml:"path,omitempty"`
	Forward []string `toml:"forward"`
	// Quote lets an alert have what a waiting agent said.
	Quote bool `toml:"quote,omitempty"`

	Creds  string   `toml:"creds,omitempty"`
	CA     string   `toml:"ca,omitempty"`
	Bucket string   `toml:"bucket,omitempty"`
	Name   string   `toml:"name,omitempty"`
	Show   []string `toml:"show"`
	Share  []string `toml:"share"`

	// These are secrets. Being unexported keeps them out of `topicline config`.
	url, token string
}

func secret(value, variable string) (string, error) {
	if variable != "" {
		value = strings.TrimSpace(os.Getenv(variable))
		if value == "" {
			return "", fmt.Errorf("the environment variable %s is not set", variable)
		}
	}
	return strings.TrimSpace(value), nil
}

// URL returns the channel's address. No error repeats it.
func (c Channel) URL() (string, error) {
	url, err := secret(c.url, c.URLEnv)
	isWeb := strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://")
	switch {
	case err != nil:
		return "", err
	case url == "":
		return "", errors.New("it has neither url nor url_env in the config")
	case c.Type == NATS && isWeb:
		return "", errors.New("its URL does not start with tls:// or nats://")
	case c.Type != NATS && !isWeb:
		return "", errors.New("its URL does not start with https://")
	}
	return url, nil
}

// Token returns the channel's access token, which is empty if it needs none.
func (c Channel) Token() (string, error) { return secret(c.token, c.TokenEnv) }

// CheckSecrets reports why this process cannot get the URL or the token of a channel that takes one.
func (c Channel) CheckSecrets() error {
	if !strings.Contains(channelKeys[c.Type], "url") {
		return nil
	}
	_, urlErr := c.URL()
	_, tokenErr := c.Token()
	return cmp.Or(urlErr, tokenErr)
}

// setChannels leaves out a channel that has a mistake. Its messages quote no
// value, because any of them may be the URL in the wrong place.
func (c *Config) setChannels(f *file) setter {
	seen := map[string]bool{Statusline: true}
	return f.each(func(name string, value any) error {
		name = strings.ToLower(strings.TrimSpace(name))
		if seen[name] || name == "" {
			return errors.New("this name is taken, in some letter case; choose another")
		}
		seen[name] = true
		channel, before := Channel{Forward: []string{}}, f.mistakes
		err := f.table(keys{
			"type":      text(&channel.Type),
			"url":       text(&channel.url),
			"url_env":   text(&channel.URLEnv),
			"token":     text(&channel.token),
			"token_env": text(&channel.TokenEnv),
			"path":      f.filePath(&channel.Path),
			"forward":   list(&channel.Forward, []string{"info", "ok", "warn", "error", Overdue, Waiting, Finished, Quiet}),
			"quote":     boolean(&channel.Quote),
			"creds":     f.filePath(&channel.Creds),
			"ca":        f.filePath(&channel.CA),
			"bucket":    text(&channel.Bucket),
			"name":      shortText(&channel.Name, 64),
			"show":      patterns(&channel.Show),
			"share":     patterns(&channel.Share),
		})(value)
		if err != nil || f.mistakes > before {
			return err
		}
		channel.Type, channel.url = cmp.Or(strings.ToLower(channel.Type), name), strings.TrimSpace(channel.url)
		if err = channel.check(value.(map[string]any)); err != nil {
			return err
		}
		if channel.Type == NATS {
			channel.Bucket = cmp.Or(channel.Bucket, DefaultBucket)
			if channel.Show == nil {
				channel.Show = []string{"*"}
			}
		}
		c.Channels[name] = channel
		return nil
	})
}

func patterns(to *[]string) setter {
	return func(value any) error { return cmp.Or(list(to, nil)(value), glob.Check(*to...)) }
}

func (c Channel) check(given map[string]any) error {
	const nameCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
	allowed := strings.Fields(channelKeys[c.Type])
	if len(allowed) == 0 {
		return errors.New("it needs a known type; " + typo.Nearest(c.Type, slices.Sorted(maps.Keys(channelKeys))))
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		items, isList := given[key].([]any)
		if isEmpty := given[key] == "" || isList && len(items) == 0; key != "type" && !isEmpty && !slices.Contains(allowed, key) {
			return fmt.Errorf("a channel of type %s takes no %s; its keys are %s", c.Type, key, strings.Join(allowed, ", "))
		}
	}
	switch {
	case c.url != "" && c.URLEnv != "":
		return errors.New("it has both url and url_env; keep one")
	case c.token != "" && c.TokenEnv != "":
		return errors.New("it has both token and token_env; keep one")
	case strings.Trim(c.URLEnv, nameCharacters) != "":
		return errors.New(`url_env must be the name of a variable, like "SLACK_WEBHOOK_URL"; the address itself goes in url`)
	case strings.Trim(c.TokenEnv, nameCharacters) != "" || strings.HasPrefix(c.TokenEnv, "tk_"):
		return errors.New(`token_env must be the name of a variable, like "NTFY_TOKEN"; the token itself goes in token`)
	case strings.Trim(c.Bucket, nameCharacters+"-") != "":
		return errors.New("bucket may have only letters, digits, _ and -")
	}
	return nil
}

// Shared lists the names of the channels whose topics show in the line.
func (c Config) Shared() (names []string) {
	for name, channel := range c.Channels {
		if channel.Type == NATS {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// SecretVariables lists the environment variables that the channels read.
func (c Config) SecretVariables() (names []string) {
	for _, channel := range c.Channels {
		names = append(names, channel.URLEnv, channel.TokenEnv)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
