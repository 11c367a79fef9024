package segment

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/line/fault"
	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/link"
	"github.com/topicline/topicline/internal/paint"
	"github.com/topicline/topicline/render"
)

// maxCells bounds a segment whose text comes from outside.
const maxCells = 80

// Input is what segments are drawn from.
type Input struct {
	Host  hostjson.Host
	Paths paths.Paths
	Frame render.Frame
	Look  Look
	// Faults gets what a segment had to do without.
	Faults fault.List
	// Glance is read when a segment first needs it, unless the caller has given one.
	Glance *roster.Glance

	// options are those of the segment that is being drawn.
	options Options
}

// drawn is one part of the line, in pieces that may differ in level.
type drawn struct {
	long, short []piece
	url         string
	// steady is set if the text changes by itself more often than once a minute, and stands for all of it that does not.
	steady string
	// counts is set if it belongs in the +N once it is dropped.
	counts bool
}

type piece struct {
	text  string
	level core.Level
}

func plain(text string) []drawn { return []drawn{{long: []piece{{text: text}}}} }

// outside cleans and bounds text that the host or a repository chose, and cuts it further for the short form.
func (in *Input) outside(text string, shortCells int) []drawn {
	text = in.Frame.Cut(render.Clean(text), maxCells)
	return []drawn{{long: []piece{{text: text}}, short: []piece{{text: in.Frame.Cut(text, shortCells)}}}}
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
			i, argument := find(segment)
			in.options = in.Look.optionsFor(segment, kinds[i])
			switch kinds[i].name {
			case topics, someTopics:
				for t := range frame.Items {
					if owners[t] == (place{r, c}) {
						rows[r] = append(rows[r], in.topicPart(layout.Rows[0].Segments[t], t))
					}
				}
			case fill:
				stretch := render.Segment{Spans: []render.Span{{Fill: true}}, Minor: true}
				rows[r] = append(rows[r], guest.Part{Segment: stretch, Name: fill, Index: -1})
			default:
				for _, d := range kinds[i].draw(in, argument) {
					if part := in.part(i, d); len(part.Spans) > 0 {
						rows[r] = append(rows[r], part)
					}
				}
			}
		}
	}
	return rows
}

type place struct{ row, column int }

// owners gives each topic to the first topic:GLOB that matches it, or else to the first topics.
// The segment agents takes the place of the fleet's summary.
func owners(line [][]string, items []render.Item) []place {
	nowhere := place{-1, -1}
	owners := slices.Repeat([]place{nowhere}, len(items))
	for _, name := range []string{someTopics, agentsName, topics} {
		for r, row := range line {
			for c, segment := range row {
				i, pattern := find(segment)
				for t := 0; t < len(items) && kinds[i].name == name; t++ {
					takes := name == topics || name == agentsName && isFleet(items[t]) ||
						name == someTopics && glob.Match([]string{strings.TrimSpace(pattern)}, items[t].Topic)
					if takes && owners[t] == nowhere {
						owners[t] = place{r, c}
					}
				}
			}
		}
	}
	return owners
}

func (in *Input) topicPart(s render.Segment, index int) guest.Part {
	part := guest.Part{Segment: s, Name: "topic", Index: index, Level: in.Frame.Items[index].Level}
	part.Spans = in.dress(part.Spans, kind{})
	if in.options.Max > 0 {
		part.Cut, part.Whole = "", ""
	}
	if in.options.Priority != nil {
		part.Priority += *in.options.Priority
	}
	return part
}

var levelColors = map[core.Level]string{core.OK: "green", core.Warn: "yellow", core.Error: "red"}

// urgency is the priority that a level adds, as it does to a topic.
func urgency(level core.Level) float64 {
	return float64(slices.Index([]core.Level{core.Warn, core.Error}, level) + 1)
}

func (in *Input) part(index int, d drawn) guest.Part {
	k := kinds[index]
	part := guest.Part{Name: k.key(), Index: -1, Steady: d.steady}
	spans := func(pieces []piece) (spans []render.Span) {
		for _, p := range pieces {
			style := cmp.Or(in.Frame.Colors[k.key()], k.color)
			if p.level != "" {
				style = cmp.Or(in.Frame.Colors[string(p.level)], levelColors[p.level])
			}
			if part.Level == "" || urgency(p.level) > urgency(part.Level) {
				part.Level = p.level
			}
			span := painted(p.text, paint.Of(style))
			if d.url != "" && !in.Frame.NoLinks && link.Check(d.url) == nil {
				span.URL = d.url
			}
			if p.text != "" {
				spans = append(spans, span)
			}
		}
		return in.dress(spans, k)
	}
	part.Spans, part.Short, part.Minor = spans(d.long), spans(d.short), !d.counts
	ordinaryTopics, _ := find(topics)
	part.Priority = *cmp.Or(in.options.Priority, new(float64(index-ordinaryTopics)/100)) + urgency(part.Level)
	if d.counts && part.Level == core.Warn {
		part.Priority += urgency(core.Error) - urgency(core.Warn) // A window that waits outlasts one that has failed.
	}
	return part
}

func painted(text string, p paint.Paint) render.Span {
	return render.Span{Text: text, FG: p.FG, BG: p.BG, Bold: p.Bold}
}
