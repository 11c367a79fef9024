package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/typo"
)

// The built-in channel, and the types of the others.
const (
	Statusline = "statusline"
	Log        = "log"
	Slack      = "slack"
	Teams      = "teams"
)

// A Channel is one [channels.NAME] table.
type Channel struct {
	Type   string `toml:"type"`
	URLEnv string `toml:"url_env,omitempty"`
	// Path is a log's file, or empty for topics.log beside the registry.
	Path    string   `toml:"path,omitempty"`
	Forward []string `toml:"forward"`

	// url is a secret. Being unexported keeps it out of `topicline config`.
	url string
}

// URL returns a webhook's address. No error repeats it.
func (c Channel) URL() (string, error) {
	url := c.url
	if c.URLEnv != "" {
		url = strings.TrimSpace(os.Getenv(c.URLEnv))
	}
	switch {
	case url == "" && c.URLEnv != "":
		return "", fmt.Errorf("the environment variable %s is not set", c.URLEnv)
	case url == "":
		return "", errors.New("it has neither url nor url_env in the config")
	case !strings.HasPrefix(url, "https://") && !strings.HasPrefix(url, "http://"):
		return "", errors.New("its URL does not start with https://")
	}
	return url, nil
}

// setChannels leaves out a channel that has a mistake. Its messages quote no
// value, because any of them may be the URL in the wrong place.
func (c *Config) setChannels(f *file) setter {
	seen := map[string]bool{Statusline: true}
	return f.each(func(name string, value any) error {
		if name = strings.ToLower(strings.TrimSpace(name)); seen[name] {
			return errors.New("this name is taken, in some letter case; choose another")
		}
		seen[name] = true
		channel, before := Channel{Forward: []string{}}, f.mistakes
		err := f.table(keys{
			"type": text(&channel.Type), "url": text(&channel.url), "url_env": text(&channel.URLEnv),
			"path": f.filePath(&channel.Path), "forward": list(&channel.Forward, []string{"info", "ok", "warn", "error"}),
		})(value)
		if err != nil || f.mistakes > before {
			return err
		}
		channel.Type, channel.url = cmp.Or(strings.ToLower(channel.Type), name), strings.TrimSpace(channel.url)
		if err = channel.check(); err == nil {
			c.Channels[name] = channel
		}
		return err
	})
}

func (c Channel) check() error {
	const nameCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
	switch types := []string{Log, Slack, Teams}; {
	case !slices.Contains(types, c.Type):
		return errors.New("it needs a known type; " + typo.Nearest(c.Type, types))
	case c.Type == Log && c.url+c.URLEnv != "":
		return errors.New("a log takes a path, and no url or url_env")
	case c.Type != Log && c.Path != "":
		return errors.New("a webhook takes url or url_env, and no path")
	case c.url != "" && c.URLEnv != "":
		return errors.New("it has both url and url_env; keep one")
	case strings.Trim(c.URLEnv, nameCharacters) != "":
		return errors.New(`url_env must be the name of a variable, like "SLACK_WEBHOOK_URL"; the address itself goes in url`)
	}
	return nil
}

// SecretVariables lists the environment variables that the channels read.
func (c Config) SecretVariables() (names []string) {
	for _, channel := range c.Channels {
		if channel.URLEnv != "" {
			names = append(names, channel.URLEnv)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
