package segment

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/link"
	"github.com/topicline/topicline/render"
)

// maxCells bounds a segment whose text comes from outside.
const maxCells = 80

// Input is what segments are drawn from.
type Input struct {
	Host  hostjson.Host
	Paths paths.Paths
	Frame render.Frame
	// Err is set by a segment whose background work cannot be started.
	Err error
}

// drawn is a segment's text, in pieces that may differ in level.
type drawn struct {
	long, short []piece
	url         string
	// ticking is set if the text changes by itself more often than once a minute.
	ticking bool
}

type piece struct {
	text  string
	level core.Level
}

func plain(text string) drawn { return drawn{long: []piece{{text: text}}} }

// outside cleans and bounds text that the host or a repository chose, and cuts it further for the short form.
func (in *Input) outside(text string, shortCells int) drawn {
	text = in.Frame.Cut(render.Clean(text), maxCells)
	return drawn{long: plain(text).long, short: plain(in.Frame.Cut(text, shortCells)).long}
}

// Draw returns a line's rows, with a part for each topic and each segment that has something to show.
func Draw(line [][]string, in *Input) [][]guest.Part {
	frame := in.Frame
	frame.MaxRows = 1
	layout, _ := render.Default{}.Format(context.Background(), frame)
	owners := owners(line, frame.Items)
	rows := make([][]guest.Part, len(line))
	for r, row := range line {
		for c, segment := range row {
			switch i, argument := find(segment); kinds[i].name {
			case topics, someTopics:
				for t, item := range frame.Items {
					if owners[t] == (place{r, c}) {
						rows[r] = append(rows[r], guest.Part{Segment: layout.Rows[0].Segments[t], Name: "topic", Index: t, Level: item.Level})
					}
				}
			case fill:
				rows[r] = append(rows[r], guest.Part{Segment: render.Segment{Spans: []render.Span{{Fill: true}}, Minor: true}, Name: fill, Index: -1})
			default:
				if part := in.part(i, argument); len(part.Spans) > 0 {
					rows[r] = append(rows[r], part)
				}
			}
		}
	}
	return rows
}

type place struct{ row, column int }

// owners gives each topic to the first topic:GLOB that matches it, or else to the first topics.
func owners(line [][]string, items []render.Item) []place {
	nowhere := place{-1, -1}
	owners := slices.Repeat([]place{nowhere}, len(items))
	for _, name := range []string{someTopics, topics} {
		for r, row := range line {
			for c, segment := range row {
				i, pattern := find(segment)
				for t := 0; t < len(items) && kinds[i].name == name; t++ {
					if owners[t] == nowhere && (name == topics || glob.Match([]string{strings.TrimSpace(pattern)}, items[t].Topic)) {
						owners[t] = place{r, c}
					}
				}
			}
		}
	}
	return owners
}

func (in *Input) part(index int, argument string) guest.Part {
	k := kinds[index]
	d, name := k.draw(in, argument), strings.TrimSuffix(k.name, ":")
	part := guest.Part{Name: name, Index: -1, Ticking: d.ticking}
	ordinaryTopics, _ := find(topics)
	part.Priority, part.Minor = float64(index-ordinaryTopics)/100, true
	spans := func(pieces []piece) (spans []render.Span) {
		for _, p := range pieces {
			span := render.Span{Text: p.text, FG: cmp.Or(in.Frame.Colors[name], k.color)}
			if p.level != "" {
				span.FG = cmp.Or(in.Frame.Colors[string(p.level)], map[core.Level]string{core.Warn: "yellow", core.Error: "red"}[p.level])
			}
			if part.Level != core.Error {
				part.Level = cmp.Or(p.level, part.Level)
			}
			if d.url != "" && !in.Frame.NoLinks && link.Check(d.url) == nil {
				span.URL = d.url
			}
			if p.text != "" {
				spans = append(spans, span)
			}
		}
		return spans
	}
	part.Spans, part.Short = spans(d.long), spans(d.short)
	return part
}

// Layout is the default formatter for a line's parts. A row that has only topics wraps into max_rows.
func Layout(rows [][]guest.Part, frame render.Frame) (layout render.Layout) {
	for _, parts := range rows {
		row := render.Row{Separator: []render.Span{{Text: frame.Separator, FG: frame.Colors["separator"]}}}
		only := frame
		only.Items = nil
		for _, part := range parts {
			row.Segments = append(row.Segments, part.Segment)
			if part.Index >= 0 {
				only.Items = append(only.Items, frame.Items[part.Index])
			}
		}
		if len(only.Items) == len(parts) && frame.MaxRows > 1 {
			only.MaxRows = min(frame.MaxRows, render.MaxRows+1-len(rows))
			wrapped, _ := render.Default{}.Format(context.Background(), only)
			layout.Rows = append(layout.Rows, wrapped.Rows...)
		} else if len(parts) > 0 {
			layout.Rows = append(layout.Rows, row)
		}
	}
	return layout
}
