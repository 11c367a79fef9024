// Package look names all that a config can say about the segments of a line.
package look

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
