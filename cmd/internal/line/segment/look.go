package segment

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/topicline/topicline/render"
)

// The styles and the sets of icons.
const (
	Plain     = "plain"
	Powerline = "powerline"
	Capsule   = "capsule"

	NoIcons = "none"
	Unicode = "unicode"
	Nerd    = "nerd"
)

// Styles and IconSets list them.
var (
	Styles   = []string{Plain, Powerline, Capsule}
	IconSets = []string{NoIcons, Unicode, Nerd}
)

// A Look is how the segments are drawn.
type Look struct {
	Style, Icons string
	Segments     map[string]Options
}

// Options are one [segments.NAME] table. What is nil or zero is as the segment has it by itself.
type Options struct {
	Format   string   `toml:"format,omitempty"`
	Icon     *string  `toml:"icon"`
	Max      int      `toml:"max,omitzero"`
	Priority *float64 `toml:"priority"`
	Warn     *int     `toml:"warn"`
	Error    *int     `toml:"error"`
	Bar      *int     `toml:"bar"`
}

func (l Look) hasBlocks() bool { return l.Style == Powerline || l.Style == Capsule }

// ChangesTopics reports whether a line of topics alone looks other than render.Default has it.
func (l Look) ChangesTopics() bool { return l.hasBlocks() || l.Segments[topics] != Options{} }

func (l Look) optionsFor(segment string, k kind) Options {
	return cmp.Or(l.Segments[segment], l.Segments[k.name], l.Segments[k.key()])
}

// dress cuts a segment's text to its max, and adds its format and its icon.
func (in *Input) dress(spans []render.Span, k kind) []render.Span {
	icon, o := "", in.options
	switch {
	case o.Icon != nil:
		icon = *o.Icon
	case in.Look.Icons == Unicode:
		icon = k.unicode
	case in.Look.Icons == Nerd:
		icon = k.nerd
	}
	if len(spans) == 0 || icon == "" && o.Format == "" && o.Max == 0 {
		return spans
	}
	spans = slices.Clone(spans)
	for i, room := 0, o.Max; i < len(spans) && o.Max > 0; i++ {
		width := in.Frame.Width(spans[i].Text)
		if width > room {
			spans[i].Text, spans = in.Frame.Cut(spans[i].Text, room), spans[:i+1]
		}
		room -= width
	}
	if icon != "" {
		icon += " "
	}
	before, after, _ := strings.Cut(o.Format, "{}")
	spans[0].Text = icon + before + spans[0].Text
	spans[len(spans)-1].Text += after
	return spans
}

// Key differs between two looks that draw the same parts, or the same topics, differently.
func (l Look) Key() string {
	o := l.Segments[topics]
	key := l.Style + l.Icons + os.Getenv("NO_COLOR")
	if o != (Options{}) {
		key += fmt.Sprintf("%q%q%d %g", o.Format, *cmp.Or(o.Icon, new("")), o.Max, *cmp.Or(o.Priority, new(0.0)))
	}
	return key
}
