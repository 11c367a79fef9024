package config

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/topicline/topicline/cmd/internal/text/typo"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/link"
)

// Formatter is the [formatter] table. Its paths are absolute.
type Formatter struct {
	// Module is a path or a bundled module's name.
	Module string `toml:"module"`
	Script string `toml:"script"`
	// URL is where a module or a script was downloaded from, without any password or token. The file is stored under its SHA256.
	URL        string         `toml:"url"`
	SHA256     string         `toml:"sha256"`
	Tick       core.Duration  `toml:"tick"`
	HostFields []string       `toml:"host_fields"`
	Options    map[string]any `toml:"options"`
	// Project is set if that project's file chose the formatter.
	Project string `toml:"-"`

	address string
}

// Address is the whole URL, which may hold a secret and must not be printed.
func (c Formatter) Address() string { return c.address }

// SetAddress checks a URL and stores it. An empty one stands for none.
func (c *Formatter) SetAddress(address string) error {
	if err := link.Check(address); err != nil && address != "" {
		return err
	}
	c.address = address
	c.URL = link.Bare(address)
	return nil
}

func defaultFormatter() Formatter {
	return Formatter{Tick: core.Duration(time.Minute), HostFields: []string{}, Options: map[string]any{}}
}

// InUse reports whether a module draws the line, and not the default formatter.
func (c Formatter) InUse() bool { return c.Module != "" || c.Script != "" || c.URL != "" }

// bundledOptions are the options that each bundled layout knows.
var bundledOptions = map[string][]string{"compact": {}, "dashboard": {"bar_width"}, "powerline": {"patched_font"}}

// CheckOptions reports an option that a bundled layout would ignore. The layout still runs, so this is no mistake in the config.
func (c Formatter) CheckOptions() error {
	known, isBundled := bundledOptions[c.Module]
	for _, name := range slices.Sorted(maps.Keys(c.Options)) {
		if isBundled && len(known) == 0 {
			return fmt.Errorf("formatter.options.%.40s: the layout %s has no options", name, c.Module)
		} else if isBundled && !slices.Contains(known, name) {
			return fmt.Errorf("formatter.options.%.40s: the layout %s has no such option; %s", name, c.Module, typo.Nearest(name, known))
		}
	}
	return nil
}

// IsBundled reports whether Module is the name of one that comes with topicline, or empty.
func (c Formatter) IsBundled() bool { return isBundledName(c.Module) }

// setter replaces the whole formatter. With a mistake in the table none is
// left, so that a module never runs without the pin that was meant for it.
func (c *Formatter) setter(f *file) setter {
	return func(value any) error {
		*c = defaultFormatter()
		before := f.mistakes
		err := f.table(keys{
			"module":      c.moduleSetter(f),
			"script":      f.filePath(&c.Script),
			"url":         text(&c.address),
			"sha256":      c.setSHA256,
			"tick":        c.setTick,
			"host_fields": list(&c.HostFields, nil),
			"options": f.each(func(name string, value any) error {
				c.Options[name] = value
				return nil
			}),
		})(value)
		switch {
		case c.address == "" || err != nil || f.mistakes > before:
		case c.SHA256 == "":
			err = errors.New("url needs sha256 beside it; `topicline formatter add URL` writes both")
		case c.Module != "" || c.Script != "":
			err = errors.New("it has both url and module or script; keep one")
		default:
			err = c.SetAddress(c.address)
		}
		if f.mistakes > before || err != nil {
			*c = defaultFormatter()
		}
		return err
	}
}

func (c *Formatter) moduleSetter(f *file) setter {
	return func(value any) error {
		if name, ok := value.(string); ok && isBundledName(name) {
			c.Module = name
			return nil
		}
		return f.filePath(&c.Module)(value)
	}
}

func isBundledName(module string) bool {
	return strings.Trim(module, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

func (c *Formatter) setSHA256(value any) error {
	digest, isText := value.(string)
	if sum, err := hex.DecodeString(digest); !isText || err != nil || len(sum) != 0 && len(sum) != 32 {
		return errors.New("must be the 64 hexadecimal digits that sha256sum prints, in quotes")
	}
	c.SHA256 = strings.ToLower(digest)
	return nil
}

func (c *Formatter) setTick(value any) error {
	if err := duration(&c.Tick)(value); err != nil {
		return err
	}
	if tick := time.Duration(c.Tick); tick%time.Second != 0 {
		return errors.New(`must be whole seconds, "1s" at least`)
	}
	return nil
}

// filePath reads a path, which is relative to the file that it stands in.
func (f *file) filePath(to *string) setter {
	return func(value any) error {
		var path string
		if err := text(&path)(value); err != nil || path == "" {
			return err
		}
		if strings.ContainsFunc(path, unicode.IsControl) {
			return errors.New("has a control character; " + backslashHint)
		}
		if rest, found := strings.CutPrefix(filepath.ToSlash(path), "~/"); found {
			home, err := os.UserHomeDir()
			if err != nil {
				return err
			}
			path = filepath.Join(home, rest)
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(f.path), path)
		}
		*to = filepath.Clean(path)
		return nil
	}
}
