// Package config finds the user's files and reads the settings in them.
package config

import (
	"errors"
	"io/fs"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// Config is the settings in force. The repository's config.toml describes each.
type Config struct {
	Separator      string        `toml:"separator"`
	TTL            core.Duration `toml:"ttl"`
	Size           int           `toml:"size"`
	Ellipsis       string        `toml:"ellipsis"`
	StaleAfter     core.Duration `toml:"stale_after"`
	Pin            []string      `toml:"pin"`
	MaxRows        int           `toml:"max_rows"`
	Margin         int           `toml:"margin"`
	AmbiguousWidth int           `toml:"ambiguous_width"`
	Formatter      Formatter     `toml:"formatter"`
	Fleet          Fleet         `toml:"fleet"`
	// Channels are keyed by their names in lower case.
	Channels map[string]Channel `toml:"channels"`

	// Err says what is wrong with the config file. The keys that are right
	// still apply, and nothing expires.
	Err error `toml:"-"`
	// ProjectErr says why the project's file is ignored.
	ProjectErr error `toml:"-"`
}

// Fleet is the [fleet] table.
type Fleet struct {
	Sources []string `toml:"sources"`
}

// The sources of the fleet's members.
const (
	ClaudeCode = "claude-code"
	ApraFleet  = "apra-fleet"
)

func defaults() Config {
	return Config{
		Separator: " | ", TTL: core.Duration(24 * time.Hour), Size: core.DefaultSize, Ellipsis: "…",
		StaleAfter: core.Duration(2 * time.Hour), Pin: []string{}, MaxRows: 1, Margin: 4, AmbiguousWidth: 1,
		Formatter: defaultFormatter(), Fleet: Fleet{Sources: []string{ClaudeCode, ApraFleet}},
		Channels: map[string]Channel{Log: {Type: Log, Forward: []string{}}},
	}
}

// Load reads the settings as they are at this moment. It always returns some
// that work; see Config.Err.
func (s Site) Load() Config {
	c := defaults()
	c.Err = readFile(s.File(), c.userKeys)
	if s.Override == "" && errors.Is(c.Err, fs.ErrNotExist) {
		c.Err = nil
	}
	return c
}

// layoutKeys are the keys that a project file may set too.
func (c *Config) layoutKeys(f *file) keys {
	return keys{
		"separator":   text(&c.Separator),
		"ellipsis":    text(&c.Ellipsis),
		"stale_after": duration(&c.StaleAfter),
		"pin":         list(&c.Pin, nil),
		"max_rows":    integer(&c.MaxRows, 1, render.MaxRows),
		"formatter":   c.Formatter.setter(f),
	}
}

func (c *Config) userKeys(f *file) keys {
	k := c.layoutKeys(f)
	k["ttl"] = duration(&c.TTL)
	k["size"] = integer(&c.Size, 1, core.MaxSize)
	k["margin"] = integer(&c.Margin, 0, core.MaxSize)
	k["ambiguous_width"] = integer(&c.AmbiguousWidth, 1, 2)
	k["fleet"] = f.table(keys{"sources": list(&c.Fleet.Sources, defaults().Fleet.Sources)})
	k["channels"] = c.setChannels(f)
	return k
}

// Options returns the settings for drawing a line of the given width.
func (c Config) Options(columns int) render.Options {
	return render.Options{
		Ruler:   render.Ruler{Ellipsis: c.Ellipsis, AmbiguousWide: c.AmbiguousWidth == 2},
		Columns: columns, Separator: c.Separator, MaxRows: c.MaxRows, Pin: c.Pin, StaleAfter: c.StaleAfter,
	}
}
