// Package config reads the settings.
package config

import (
	"time"

	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/render"
)

// Config is the settings in force. The repository's config.toml describes each.
type Config struct {
	Line           [][]string              `toml:"line"`
	Theme          string                  `toml:"theme"`
	Style          string                  `toml:"style"`
	Icons          string                  `toml:"icons"`
	Grow           bool                    `toml:"grow"`
	Separator      string                  `toml:"separator"`
	TTL            core.Duration           `toml:"ttl"`
	Size           int                     `toml:"size"`
	DefaultScope   string                  `toml:"default_scope"`
	Ellipsis       string                  `toml:"ellipsis"`
	StaleAfter     core.Duration           `toml:"stale_after"`
	Pin            []string                `toml:"pin"`
	MaxRows        int                     `toml:"max_rows"`
	Margin         int                     `toml:"margin"`
	AmbiguousWidth int                     `toml:"ambiguous_width"`
	Links          bool                    `toml:"links"`
	History        bool                    `toml:"history"`
	ProjectConfig  bool                    `toml:"project_config"`
	Colors         map[string]string       `toml:"colors"`
	Segments       map[string]look.Options `toml:"segments,omitempty"`
	Checks         map[string][]string     `toml:"checks,omitempty"`
	Formatter      Formatter               `toml:"formatter"`
	Fleet          Fleet                   `toml:"fleet"`
	Jump           Jump                    `toml:"jump"`
	Remotes        map[string][]string     `toml:"remotes,omitempty"`
	Polls          map[string]Poll         `toml:"poll,omitempty"`
	// Channels are keyed by their names in lower case.
	Channels map[string]Channel `toml:"channels"`

	// Err says what is wrong with the config file. The keys that are right
	// still apply, and nothing expires.
	Err error `toml:"-"`
	// LineIsWrong is set if the file has a line that cannot be used, for which Line stands in.
	LineIsWrong bool `toml:"-"`
	// ProjectErr says why the project's file is ignored.
	ProjectErr error `toml:"-"`
	// ProjectFile is the project's file, if it is in force.
	ProjectFile string `toml:"-"`

	themeColors map[string]string
	// isChosen is set once there are any settings. Without them the line keeps the bytes that it has had in every release.
	isChosen bool
}

// Defaults are the settings of someone who has no config.
func Defaults() Config {
	return Config{
		Line: look.DefaultLine(), Colors: map[string]string{}, Segments: map[string]look.Options{}, Checks: map[string][]string{},
		Style: look.Plain, Icons: look.NoIcons, DefaultScope: string(core.Global),
		Separator: " | ", TTL: core.Duration(24 * time.Hour), Size: core.DefaultSize, Ellipsis: "…",
		StaleAfter: core.Duration(2 * time.Hour), Pin: []string{}, MaxRows: 1, Margin: 4, AmbiguousWidth: 1,
		Links: true, History: true, ProjectConfig: true,
		Formatter: defaultFormatter(), Fleet: defaultFleet(), Remotes: map[string][]string{},
		Polls: map[string]Poll{}, Channels: map[string]Channel{Log: {Type: Log, Forward: []string{}}},
	}
}

// Load reads the settings as they are at this moment. It always returns some
// that work; see Config.Err.
func Load(p paths.Paths) Config {
	c, read := Defaults(), files.ReadOptional
	if p.Override != "" {
		read = files.Read
	}
	c.Err = readFile(read, p.Config(), c.userKeys)
	return c
}

// WithLook returns the settings with a bundled layout's lines in place of their own line and formatter.
func (c Config) WithLook(lines string) Config {
	c = c.WithTheme("")
	c.Formatter, c.Style, c.ProjectFile = defaultFormatter(), look.Plain, ""
	c.ProjectErr = readFile(func(string, int64) ([]byte, error) { return []byte(lines), nil }, "the look", c.layoutKeys)
	return c
}

// layoutKeys are the keys that a project file may set too.
func (c *Config) layoutKeys(f *file) keys {
	c.isChosen = true
	return keys{
		"line":          c.setLine,
		"grow":          boolean(&c.Grow),
		"colors":        c.setColors(f),
		"theme":         c.setTheme(f, anywhere),
		"style":         choice(&c.Style, look.Styles...),
		"icons":         choice(&c.Icons, look.IconSets...),
		"segments":      c.setSegments(f),
		"size":          integer(&c.Size, 1, core.MaxSize),
		"checks":        c.setChecks(f),
		"default_scope": choice(&c.DefaultScope, string(core.Global), string(core.Project), string(core.Repo)),
		"separator":     text(&c.Separator),
		"ellipsis":      text(&c.Ellipsis),
		"stale_after":   duration(&c.StaleAfter),
		"pin":           list(&c.Pin, nil),
		"max_rows":      integer(&c.MaxRows, 1, render.MaxRows),
		"formatter":     c.Formatter.setter(f),
	}
}

func (c *Config) userKeys(f *file) keys {
	k := c.layoutKeys(f)
	k["ttl"] = duration(&c.TTL)

	k["margin"] = integer(&c.Margin, 0, core.MaxSize)
	k["ambiguous_width"] = integer(&c.AmbiguousWidth, 1, 2)
	k["links"] = boolean(&c.Links)
	k["history"] = boolean(&c.History)
	k["project_config"] = boolean(&c.ProjectConfig)
	k["fleet"] = c.Fleet.setter(f)
	k["remotes"] = c.setRemotes(f)
	k["jump"] = c.Jump.setter(f)
	k["poll"] = c.setPolls(f)
	k["channels"] = c.setChannels(f)
	return k
}

// Options returns the settings for drawing a line of the given width.
func (c Config) Options(columns int) render.Options {
	return render.Options{
		Ruler:   render.Ruler{Ellipsis: c.Ellipsis, AmbiguousWide: c.AmbiguousWidth == 2},
		Columns: columns, Separator: c.Separator, MaxRows: c.MaxRows, Pin: c.Pin, StaleAfter: c.StaleAfter, NoLinks: !c.Links,
		Colors: c.palette(), Grow: c.Grow, Style: c.style(), ColorCount: c.isChosen,
	}
}

// Expiry is the ttl of a topic that has none of its own. While the config has a mistake it is zero, and nothing expires.
func (c Config) Expiry() core.Duration {
	if c.Err != nil {
		return 0
	}
	return c.TTL
}
