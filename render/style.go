package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/paint"
)

// A Style is a way in which the Default formatter sets segments apart. The zero Style puts the Separator between them.
type Style struct {
	// Blocks is "powerline" or "capsule" for blocks of colour. Anything else is the plain style.
	Blocks string
	// PatchedFont allows the arrows and round ends of a Nerd Font.
	PatchedFont bool
	// NoEdges is for a line that will lose its colours, where the edges of blocks would stand around nothing.
	NoEdges bool
}

const powerline, capsule = "powerline", "capsule"

// These are the glyphs of a patched font.
const arrow, thinArrow, leftCap, rightCap = "\ue0b0", "\ue0b1", "\ue0b6", "\ue0b4"

func (s Style) hasBlocks() bool { return s.Blocks == powerline || s.Blocks == capsule }

// A styler draws the segments of one frame in its style.
type styler struct {
	Style
	frame   *Frame
	neutral paint.Paint
}

func newStyler(frame *Frame) styler {
	s := styler{Style: frame.Style, frame: frame}
	if s.hasBlocks() {
		s.neutral = paint.Neutral(frame.Colors)
	}
	return s
}

func (s styler) row(segments []Segment) Row {
	row := s.emptyRow()
	row.Segments = segments
	if s.hasBlocks() {
		row.Segments = slices.Clone(segments)
		for i, segment := range segments {
			row.Segments[i].Spans = s.block(segment, segment.Spans)
			row.Segments[i].Short = s.block(segment, segment.Short)
		}
	}
	return row
}

func (s styler) emptyRow() Row {
	separator := paint.Of(s.frame.Colors["separator"])
	joined := func(edge, divider string) Row {
		return Row{
			Separator: []Span{{Text: edge, FG: "previous", BG: "next"}},
			Divider:   []Span{{Text: divider, FG: cmp.Or(separator.FG, "244"), BG: "next"}},
			End:       []Span{{Text: edge, FG: "previous"}},
		}
	}
	switch {
	case !s.hasBlocks() || s.NoEdges:
		return Row{Separator: []Span{painted(s.frame.Separator, separator)}}
	case s.Blocks == capsule && s.PatchedFont:
		return Row{Separator: []Span{{Text: " "}}}
	case s.Blocks == capsule:
		return Row{} // Half blocks leave a gap by themselves.
	case s.PatchedFont:
		return joined(arrow, thinArrow)
	default:
		return joined("▌", "│")
	}
}

// blockOf gives a level's sign, because a block's colour alone must not tell it, and its colour in a line without a theme.
// The terminal's own red, green and yellow could be any shade.
func blockOf(level core.Level) (sign, color string) {
	switch level {
	case core.OK:
		return "✓", "28"
	case core.Warn:
		return "▲", "220"
	case core.Error:
		return "✗", "160"
	default:
		return "", ""
	}
}

// isWindow reports whether a segment names a window, which brings its own sign and may bring its own colour.
func (s Segment) isWindow() bool { return s.Name == "agents" }

// block returns the long or the short form of a segment as one block.
func (s styler) block(segment Segment, spans []Span) []Span {
	if len(spans) == 0 || spans[0].Fill {
		return spans
	}
	text := ""
	for _, span := range spans {
		text += span.Text
	}
	if sign, _ := blockOf(segment.Level); !strings.Contains(text, sign) && !segment.isWindow() {
		text = sign + " " + text
	}
	body := painted(text, s.paintOf(segment, spans[0]).Block(s.neutral))
	body.URL = spans[0].URL
	switch {
	case s.NoEdges:
		return []Span{body}
	case s.Blocks == powerline:
		body.Text = " " + text + " "
		return []Span{body}
	case s.PatchedFont:
		return []Span{{Text: leftCap, FG: body.BG}, body, {Text: rightCap, FG: body.BG}}
	default:
		return []Span{{Text: "▐", FG: body.BG}, body, {Text: "▌", FG: body.BG}}
	}
}

// paintOf chooses a block's colour. What the plain style dims has none of its own.
func (s styler) paintOf(segment Segment, first Span) paint.Paint {
	own := paint.Paint{FG: first.FG, BG: first.BG, Bold: first.Bold}
	isStale := segment.item != nil && segment.item.Stale
	keepsColor := segment.isWindow() && own != paint.OfLevel(s.frame.Colors, string(segment.Level))
	_, levelColor := blockOf(segment.Level)
	switch {
	case isStale || first.Dim:
		if stale := paint.Of(s.frame.Colors["stale"]); stale.BG != "" {
			return stale
		}
		return s.neutral
	case levelColor == "" || keepsColor:
		return own
	default:
		return paint.Of(cmp.Or(s.frame.Colors[string(segment.Level)], levelColor))
	}
}
