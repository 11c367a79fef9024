package segment

import (
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/render"
)

// dress cuts a segment's text to its max, and adds its format and its icon.
func (in *Input) dress(spans []render.Span, k look.Kind) []render.Span {
	icon, o := "", in.options
	switch {
	case o.Icon != nil:
		icon = *o.Icon
	case in.Icons == look.Unicode:
		icon = k.Unicode
	case in.Icons == look.Nerd:
		icon = k.Nerd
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

// dressTopic applies the options of the segment that the topic shows in.
func (in *Input) dressTopic(s render.Segment) render.Segment {
	s.Spans = in.dress(s.Spans, look.Kind{})
	if in.options.Max > 0 {
		s.Whole = ""
		s.Cut = ""
	}
	if in.options.Priority != nil {
		s.Priority += *in.options.Priority
	}
	return s
}
