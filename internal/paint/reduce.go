package paint

// The 256 colours have a cube of 6×6×6 from firstInCube on, and 24 greys from firstGrey on.
const firstInCube, firstGrey = 16, 232

func (c Color) channels() (red, green, blue int) {
	rgb := c.RGB()
	return rgb >> 16, rgb >> 8 & 0xff, rgb & 0xff
}

// Nearest returns the nearest of the 256 colours for one of 24 bits, and any other as it is.
func (c Color) Nearest() Color {
	if c.Kind != RGB {
		return c
	}
	// The cube's levels are 0, and then 95 to 255 in steps of 40.
	step := func(level int) int {
		if level < 48 {
			return 0
		}
		return max((level-35)/40, 1)
	}
	r, g, b := c.channels()
	inCube := Color{Indexed, firstInCube + 36*step(r) + 6*step(g) + step(b)}
	grey := Color{Indexed, firstGrey + min(max((r+g+b)/3-3, 0)/10, 23)}
	if c.distance(grey) < c.distance(inCube) {
		return grey
	}
	return inCube
}

func (c Color) distance(other Color) int {
	r, g, b := c.channels()
	r2, g2, b2 := other.channels()
	return (r-r2)*(r-r2) + (g-g2)*(g-g2) + (b-b2)*(b-b2)
}

// rounded is what Claude Code makes of a colour where it has only 256, as in tmux.
// Its library, chalk, takes the cube's levels to be evenly spaced, so dark colours come out much lighter.
func (c Color) rounded() Color {
	r, g, b := c.channels()
	step := func(level int) int { return (level*5 + 127) / 255 }
	isGrey := r == g && g == b && r >= 8 && r <= 248
	switch {
	case c.Kind != RGB:
		return c
	case isGrey:
		return Color{Indexed, firstGrey + ((r-8)*24+123)/247}
	default:
		return Color{Indexed, firstInCube + 36*step(r) + 6*step(g) + step(b)}
	}
}

// IsReadable reports whether text keeps its contrast as it is, and however it is reduced to 256 colours.
func IsReadable(text, background string) bool {
	fg, bg := ParseColor(text), ParseColor(background)
	return fg.Kind != None && min(fg.contrast(bg), fg.Nearest().contrast(bg.Nearest()), fg.rounded().contrast(bg.rounded())) >= Readable
}
