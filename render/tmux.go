package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/topicline/topicline/internal/paint"
)

// Tmux returns the line for tmux's #(command), which shows only the last of
// several rows.
func (l Line) Tmux() string {
	return l.encode(func(span Span) string {
		styles := span.styles([...]string{"bold", "dim", "italics", "underscore"}, tmuxColor)
		if len(styles) == 0 {
			return tmuxEscape(span.Text)
		}
		// push-default makes the theme's style at this point the one to go back to.
		return "#[push-default]#[" + strings.Join(styles, ",") + "]" + tmuxEscape(span.Text) + "#[default]#[pop-default]"
	})
}

// tmuxEscape doubles every #. tmux reads the text twice, and the second time
// it would pair a # with one that follows, so an empty style parts them.
func tmuxEscape(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "#")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteString("##")
		if after == "" || after[0] == '#' {
			out.WriteString("#[]")
		}
		text = after
	}
}

func tmuxColor(c paint.Color, background bool) string {
	key := "fg="
	if background {
		key = "bg="
	}
	switch {
	case c.Kind == paint.RGB:
		return fmt.Sprintf("%s#%06x", key, c.Value)
	case c.Kind == paint.Indexed:
		return key + "colour" + strconv.Itoa(c.Value)
	case c.Value >= len(paint.Names):
		return key + "bright" + paint.Names[c.Value-len(paint.Names)]
	default:
		return key + paint.Names[c.Value]
	}
}
