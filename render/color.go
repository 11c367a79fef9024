package render

import (
	"slices"
	"strconv"
	"strings"
)

// A color is a Span's FG or BG, parsed. Encoders write only these, never the
// formatter's own string.
type color struct {
	kind  colorKind
	value int
}

type colorKind int

const (
	noColor      colorKind = iota
	namedColor             // 0 to 7, and 8 to 15 for the bright ones
	paletteColor           // 0 to 255
	rgbColor               // 0xrrggbb
)

var colorNames = []string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"}

// IsColor reports whether s names a colour for a Span.
func IsColor(s string) bool { return parseColor(s).kind != noColor }

func parseColor(s string) color {
	if s == "" {
		return color{}
	}
	name, bright := strings.CutPrefix(s, "bright-")
	if i := slices.Index(colorNames, name); i >= 0 {
		if bright {
			i += len(colorNames)
		}
		return color{namedColor, i}
	}
	if hex, found := strings.CutPrefix(s, "#"); found && len(hex) == 6 {
		if n, err := strconv.ParseUint(hex, 16, 24); err == nil {
			return color{rgbColor, int(n)}
		}
	}
	if n, err := strconv.ParseUint(s, 10, 8); err == nil {
		return color{paletteColor, int(n)}
	}
	return color{}
}
