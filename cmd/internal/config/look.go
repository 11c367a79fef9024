package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/config/theme"
	"github.com/topicline/topicline/cmd/internal/text/typo"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/paint"
	"github.com/topicline/topicline/render"
)

// maxFormatBytes bounds a segment's format and icon, which a cloned repository may set.
const maxFormatBytes = 128

// setTheme takes a bundled theme's name, or the path of a file with the keys of [colors]. confine checks that path.
func (c *Config) setTheme(f *file, confine func(string) (string, error)) setter {
	return func(value any) error {
		var name string
		if err := text(&name)(value); err != nil {
			return err
		}
		if !strings.ContainsAny(name, `./\`) {
			name = strings.ToLower(strings.TrimSpace(name))
			colors := theme.Colors(name)
			if colors == nil && name != "" {
				return fmt.Errorf("%.40q is not a theme; %s", name, typo.Nearest(name, theme.Names()))
			}
			c.Theme, c.themeColors = name, colors
			return nil
		}
		if err := f.filePath(&name)(value); err != nil {
			return err
		}
		path, err := confine(name)
		if err != nil {
			return err
		}
		colors := map[string]string{}
		err = readFile(files.ReadStored, path, func(f *file) keys {
			known := colorKeys(colors)
			known["colors"] = f.table(colorKeys(colors))
			return known
		})
		c.Theme, c.themeColors = name, colors
		return err
	}
}

func anywhere(path string) (string, error) { return path, nil }

// setColors adds to the colours, so a project's file changes only those that it names.
func (c *Config) setColors(f *file) setter {
	return func(value any) error {
		c.Colors = maps.Clone(c.Colors)
		return f.table(colorKeys(c.Colors))(value)
	}
}

func colorKeys(colors map[string]string) keys {
	known := keys{}
	for _, key := range look.ColorKeys() {
		known[key] = func(value any) error {
			style := strings.ToLower(strings.TrimSpace(fmt.Sprint(value)))
			if _, wrong := paint.Parse(style); wrong != "" || style == "" {
				return colorError(wrong)
			}
			colors[key] = style
			return nil
		}
	}
	return known
}

func colorError(wrong string) error {
	const forms = `must be a colour: a name such as "red" or "bright-blue", 0 to 255, "#rrggbb" or "default", or a style like ` +
		`"bold black on red"`
	words := []string{"bold", "default"}
	for _, name := range paint.Names {
		words = append(words, name, "bright-"+name)
	}
	if hint := typo.Nearest(wrong, words); strings.HasSuffix(hint, "?") && !slices.Contains(words, wrong) {
		return errors.New(forms + "; " + hint)
	}
	return errors.New(forms)
}

// palette is the theme with [colors] over it.
func (c Config) palette() map[string]string {
	if len(c.themeColors) == 0 {
		return c.Colors
	}
	colors := maps.Clone(c.themeColors)
	maps.Copy(colors, c.Colors)
	return colors
}

// WithTheme returns the settings with a bundled theme, or with none.
func (c Config) WithTheme(name string) Config {
	c.Theme, c.themeColors = name, theme.Colors(name)
	return c
}

func (c Config) style() render.Style {
	return render.Style{Blocks: c.Style, PatchedFont: c.Icons == look.Nerd, NoEdges: os.Getenv("NO_COLOR") != ""}
}

// setSegments adds to the options, as setColors does.
func (c *Config) setSegments(f *file) setter {
	return f.each(func(name string, value any) error {
		if err := look.CheckOptions(name); err != nil {
			return err
		}
		c.Segments = maps.Clone(c.Segments)
		o := c.Segments[name]
		known := keys{
			"format": format(&o.Format), "max": integer(&o.Max, 1, core.MaxSize), "priority": optional(&o.Priority, number),
			"icon": optional(&o.Icon, func(to *string) setter { return shortText(to, maxFormatBytes) }),
		}
		percent := func(to *int) setter { return integer(to, 0, 1000) }
		if look.IsGauge(name) {
			known["warn"], known["error"] = optional(&o.Warn, percent), optional(&o.Error, percent)
			known["bar"] = optional(&o.Bar, func(to *int) setter { return integer(to, 0, 100) })
		}
		err := f.table(known)(value)
		if o.Warn != nil && o.Error != nil && *o.Warn > *o.Error {
			return errors.New("warn is above error; swap them")
		}
		c.Segments[name] = o
		return err
	})
}

func format(to *string) setter {
	return func(value any) error {
		if s, isText := value.(string); isText && !strings.Contains(s, "{}") {
			return errors.New(`must have {} where the segment's text goes, like "on {}"`)
		}
		return shortText(to, maxFormatBytes)(value)
	}
}

// setChecks adds to the checks. An empty list turns one off.
func (c *Config) setChecks(f *file) setter {
	const maxChecks = 32
	return f.each(func(name string, value any) error {
		var commands []string
		switch err := cmp.Or(list(&commands, nil)(value), core.Change{Topic: name}.Validate()); {
		case err != nil:
			return err
		case slices.Contains(commands, ""):
			return errors.New(`has an empty command; write the start of each, like "go test"`)
		case len(c.Checks) == maxChecks:
			return fmt.Errorf("the limit is %d checks", maxChecks)
		}
		c.Checks = maps.Clone(c.Checks)
		c.Checks[name] = commands
		return nil
	})
}
