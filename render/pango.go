package render

import (
	"fmt"
	"strings"
)

// Pango returns the line's rows as Pango markup, which waybar draws.
func (l Line) Pango() string {
	escaper := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	return l.encode(func(span Span) string {
		styles := span.styles([...]string{`weight="bold"`, `alpha="60%"`, `style="italic"`, `underline="single"`}, pangoColor)
		if len(styles) == 0 {
			return escaper.Replace(span.Text)
		}
		return "<span " + strings.Join(styles, " ") + ">" + escaper.Replace(span.Text) + "</span>"
	})
}

func pangoColor(c color, background bool) string {
	if background {
		return fmt.Sprintf(`background="#%06x"`, c.rgb())
	}
	return fmt.Sprintf(`foreground="#%06x"`, c.rgb())
}

// rgb gives the colour that xterm would show.
func (c color) rgb() int {
	const cube, greys = 16, 232
	switch n := c.value; {
	case c.kind == rgbColor:
		return n
	case n < cube:
		return [cube]int{
			0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
			0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
		}[n]
	case n < greys:
		levels := [...]int{0, 95, 135, 175, 215, 255}
		n -= cube
		return levels[n/36]<<16 | levels[n/6%6]<<8 | levels[n%6]
	default:
		return (8 + 10*(n-greys)) * 0x010101
	}
}
