package segment

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/paint"
	"github.com/topicline/topicline/render"
)

// Rows is the default formatter for a line's parts. A row that has only topics wraps into max_rows.
func Rows(line [][]guest.Part, frame render.Frame, look Look) (rows []guest.Row) {
	s := styler{Look: look, frame: frame, bare: os.Getenv("NO_COLOR") != ""}
	if look.hasBlocks() {
		s.neutral = paint.Neutral(frame.Colors)
	}
	for _, parts := range line {
		row, onlyTopics := guest.Row{Row: s.emptyRow(), Parts: slices.Clone(parts)}, true
		for i, part := range row.Parts {
			row.Parts[i].Spans, row.Parts[i].Short = s.block(part, part.Spans), s.block(part, part.Short)
			row.Segments = append(row.Segments, row.Parts[i].Segment)
			onlyTopics = onlyTopics && part.Index >= 0
		}
		options := frame.Options
		options.MaxRows = min(frame.MaxRows, render.MaxRows+1-len(line))
		if onlyTopics && len(parts) > 0 {
			rows = append(rows, row.Wrap(options)...)
		} else if len(parts) > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// A styler draws parts in a style.
type styler struct {
	Look
	frame   render.Frame
	neutral paint.Paint
	// bare is set under NO_COLOR, where the edges of blocks would stand around nothing.
	bare bool
}

// These are the glyphs of a patched font.
const arrow, thinArrow, leftCap, rightCap = "\ue0b0", "\ue0b1", "\ue0b6", "\ue0b4"

func (s styler) emptyRow() render.Row {
	separator := paint.Of(s.frame.Colors["separator"])
	switch {
	case !s.hasBlocks() || s.bare:
		return render.Row{Separator: []render.Span{painted(s.frame.Separator, separator)}}
	case s.Style == Capsule && s.Icons == Nerd:
		return render.Row{Separator: []render.Span{{Text: " "}}}
	case s.Style == Capsule:
		return render.Row{} // Half blocks leave a gap by themselves.
	case s.Icons == Nerd:
		return render.Row{
			Separator: []render.Span{{Text: arrow, FG: "previous", BG: "next"}}, End: []render.Span{{Text: arrow, FG: "previous"}},
			Divider: []render.Span{{Text: thinArrow, FG: cmp.Or(separator.FG, "244"), BG: "next"}},
		}
	default:
		return render.Row{
			Separator: []render.Span{{Text: "▌", FG: "previous", BG: "next"}}, End: []render.Span{{Text: "▌", FG: "previous"}},
			Divider: []render.Span{{Text: "│", FG: cmp.Or(separator.FG, "244"), BG: "next"}},
		}
	}
}

// A block's colour alone must not tell its level.
var signs = map[core.Level]string{core.OK: "✓", core.Warn: "▲", core.Error: "✗"}

// levelBlocks are for a line without a theme. The terminal's own red, green and yellow could be any shade.
var levelBlocks = map[core.Level]string{core.OK: "28", core.Warn: "220", core.Error: "160"}

// block returns a part's spans as one block, in a style that has blocks.
func (s styler) block(part guest.Part, spans []render.Span) []render.Span {
	if !s.hasBlocks() || len(spans) == 0 || part.Name == fill {
		return spans
	}
	text := ""
	for _, span := range spans {
		text += span.Text
	}
	if sign := signs[part.Level]; !strings.Contains(text, sign) && part.Name != agentsName {
		text = sign + " " + text
	}
	p := paint.Paint{FG: spans[0].FG, BG: spans[0].BG, Bold: spans[0].Bold}
	if part.Index >= 0 && s.frame.Items[part.Index].Stale {
		p = paint.Of(s.frame.Colors["stale"])
		if p.BG == "" {
			p = s.neutral
		}
	} else if own := levelBlocks[part.Level]; own != "" {
		p = paint.Of(cmp.Or(s.frame.Colors[string(part.Level)], own))
	}
	body := painted(text, p.Block(s.neutral))
	body.URL = spans[0].URL
	switch {
	case s.bare:
		return []render.Span{body}
	case s.Style == Powerline:
		body.Text = " " + text + " "
		return []render.Span{body}
	case s.Icons == Nerd:
		return []render.Span{{Text: leftCap, FG: body.BG}, body, {Text: rightCap, FG: body.BG}}
	default:
		return []render.Span{{Text: "▐", FG: body.BG}, body, {Text: "▌", FG: body.BG}}
	}
}
