// Package paint reads colours and styles as the config writes them.
package paint

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Color is a parsed colour. Encoders write only these, never a formatter's own string.
type Color struct {
	Kind  Kind
	Value int
}

// A Kind says what a Color's value counts.
type Kind int

// The kinds.
const (
	None    Kind = iota
	Named        // 0 to 7, and 8 to 15 for the bright ones
	Indexed      // 0 to 255
	RGB          // 0xrrggbb
)

// Names are those of the first eight colours.
var Names = []string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"}

// ParseColor returns a Color of the kind None for anything that is no colour.
func ParseColor(s string) Color {
	if s == "" {
		return Color{}
	}
	name, bright := strings.CutPrefix(s, "bright-")
	if i := slices.Index(Names, name); i >= 0 {
		if bright {
			i += len(Names)
		}
		return Color{Named, i}
	}
	if hex, found := strings.CutPrefix(s, "#"); found && len(hex) == 6 {
		if n, err := strconv.ParseUint(hex, 16, 24); err == nil {
			return Color{RGB, int(n)}
		}
	}
	if n, err := strconv.ParseUint(s, 10, 8); err == nil {
		return Color{Indexed, int(n)}
	}
	return Color{}
}

// RGB gives the colour that xterm would show.
func (c Color) RGB() int {
	switch n := c.Value; {
	case c.Kind == RGB:
		return n
	case n < firstInCube:
		return [firstInCube]int{
			0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
			0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
		}[n]
	case n < firstGrey:
		levels := [...]int{0, 95, 135, 175, 215, 255}
		n -= firstInCube
		return levels[n/36]<<16 | levels[n/6%6]<<8 | levels[n%6]
	default:
		return (8 + 10*(n-firstGrey)) * 0x010101
	}
}

// Contrast is the ratio between two colours as WCAG 2 defines it, from 1 to 21.
func Contrast(a, b string) float64 { return ParseColor(a).contrast(ParseColor(b)) }

func (c Color) contrast(other Color) float64 {
	first, second := c.luminance()+0.05, other.luminance()+0.05
	return max(first, second) / min(first, second)
}

func (c Color) luminance() (sum float64) {
	for i, weight := range [...]float64{0.0722, 0.7152, 0.2126} {
		if share := float64(c.RGB()>>(8*i)&0xff) / 255; share <= 0.04045 {
			sum += weight * share / 12.92
		} else {
			sum += weight * math.Pow((share+0.055)/1.055, 2.4)
		}
	}
	return sum
}
