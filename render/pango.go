package render

import (
	"fmt"
	"strings"

	"github.com/topicline/topicline/internal/paint"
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

func pangoColor(c paint.Color, background bool) string {
	if background {
		return fmt.Sprintf(`background="#%06x"`, c.RGB())
	}
	return fmt.Sprintf(`foreground="#%06x"`, c.RGB())
}
