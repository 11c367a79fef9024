// Package segment draws what a status line shows beside the topics.
package segment

import (
	"cmp"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/line/fault"
	"github.com/topicline/topicline/cmd/internal/line/hostjson"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/glob"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/link"
	"github.com/topicline/topicline/internal/paint"
	"github.com/topicline/topicline/render"
)

// maxCells bounds a segment whose text comes from outside.
const maxCells = 80

// drawers has a function for each of look.Kinds, except the topics and fill. Each returns nothing if its data is absent.
var drawers = map[string]func(in *Input, argument string) []drawn{
	"clock": clock, "text:": literal, "host:": hostField, "lines": lines, "duration": duration, "cache": cache, "effort": effort,
	"session": session, "pr": pullRequest, "cost": cost, "tokens": tokens, "changes": changes, "subagents": subagents, "window": window,
	"pace": pace, "limit:7d": sevenDays, "limit:5h": fiveHours, "limits": limits, look.Agents: agents, "model": model, "folder": folder,
	"branch": branch, "context": contextUse,
}

// Input is what segments are drawn from.
type Input struct {
	Host  hostjson.Host
	Paths paths.Paths
	Frame render.Frame
	// Icons is one of look.IconSets, and Options has the tables under [segments].
	Icons   string
	Options map[string]look.Options
	// Faults gets what a segment had to do without.
	Faults fault.List
	// Windows is read when a segment first needs it, unless the caller has given one.
	Windows *roster.Summary
	// QuietAfter is as under [fleet] in the config.
	QuietAfter core.Duration
	// Remotes is the table of that name in the config.
	Remotes map[string][]string

	// options are those of the segment that is being drawn.
	options look.Options
	// row has the names of the segments in its row.
	row []string
	// labels are those of all the windows, once one has been drawn.
	labels []string
}

// drawn is one part of the line, in pieces that may differ in level.
type drawn struct {
	long, short []piece
	url         string
	// more is text to follow the long form, as far as the row has cells to spare.
	more string
	// style, if set, replaces the colour of its level.
	style string
	dim   bool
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

// Draw returns the Line for a frame. It has a segment for each topic, and for all else that has something to show.
func Draw(line [][]string, in *Input) [][]render.Segment {
	topics := in.Frame.TopicSegments()
	owners := owners(line, in.Frame.Items)
	rows := make([][]render.Segment, len(line))
	for r, row := range line {
		in.row = row
		for c, name := range row {
			i, argument := look.Find(name)
			kind := look.Kinds[i]
			in.options = cmp.Or(in.Options[name], in.Options[kind.Name], in.Options[kind.Key()])
			switch kind.Name {
			case look.Topics, look.SomeTopics:
				rows[r] = slices.Grow(rows[r], len(topics))
				for t, topic := range topics {
					if owners[t] == (place{r, c}) {
						rows[r] = append(rows[r], in.dressTopic(topic))
					}
				}
			case look.Fill:
				rows[r] = append(rows[r], render.Segment{Name: look.Fill, Spans: []render.Span{{Fill: true}}, Minor: true})
			default:
				for _, d := range drawers[kind.Name](in, argument) {
					if s := in.segment(i, d); len(s.Spans) > 0 {
						rows[r] = append(rows[r], s)
					}
				}
			}
		}
	}
	return rows
}

type place struct{ row, column int }

// owners gives each topic to the first topic:GLOB that matches it, or else to the first topics.
// The segment agents takes the place of the topic that sums up the windows.
func owners(line [][]string, items []render.Item) []place {
	nowhere := place{-1, -1}
	owners := slices.Repeat([]place{nowhere}, len(items))
	claim := func(name string, takes func(item render.Item, pattern string) bool) {
		for r, row := range line {
			for c, segment := range row {
				i, pattern := look.Find(segment)
				for t := 0; t < len(items) && look.Kinds[i].Name == name; t++ {
					if owners[t] == nowhere && takes(items[t], pattern) {
						owners[t] = place{r, c}
					}
				}
			}
		}
	}
	claim(look.SomeTopics, func(item render.Item, pattern string) bool {
		return glob.Match([]string{strings.TrimSpace(pattern)}, item.Topic)
	})
	claim(look.Agents, func(item render.Item, _ string) bool { return isFleet(item) })
	claim(look.Topics, func(render.Item, string) bool { return true })
	return owners
}

// urgency is the priority that a level adds, as it does to a topic.
func urgency(level core.Level) float64 {
	return float64(slices.Index([]core.Level{core.Warn, core.Error}, level) + 1)
}

// segment colours and ranks what the kind at an index of look.Kinds has drawn.
func (in *Input) segment(index int, d drawn) render.Segment {
	kind := look.Kinds[index]
	s := render.Segment{
		Name: kind.Key(), Steady: d.steady, Minor: !d.counts, Spans: in.spans(kind, d, d.long), Short: in.spans(kind, d, d.short),
	}
	for _, p := range d.long {
		if s.Level == "" || urgency(p.level) > urgency(s.Level) {
			s.Level = p.level
		}
	}
	if d.more != "" {
		s.Cut = d.long[len(d.long)-1].text
		s.More = d.more
	}
	ordinaryTopics, _ := look.Find(look.Topics)
	s.Priority = *cmp.Or(in.options.Priority, new(float64(index-ordinaryTopics)/100))
	switch {
	case d.dim: // What has been seen gives way to any warning.
	case d.counts && s.Level == core.Warn: // A window that waits outlasts one that has failed, because it comes before it.
		s.Priority += urgency(core.Error)
	default:
		s.Priority += urgency(s.Level)
	}
	return s
}

func (in *Input) spans(kind look.Kind, d drawn, pieces []piece) (spans []render.Span) {
	for _, p := range pieces {
		style := paint.Of(cmp.Or(d.style, in.Frame.Colors[kind.Key()], kind.Color))
		if p.level != "" && d.style == "" {
			style = paint.OfLevel(in.Frame.Colors, string(p.level))
		}
		span := render.Span{Text: p.text, FG: style.FG, BG: style.BG, Bold: style.Bold, Dim: d.dim}
		if d.url != "" && !in.Frame.NoLinks && link.Check(d.url) == nil {
			span.URL = d.url
		}
		if p.text != "" {
			spans = append(spans, span)
		}
	}
	return in.dress(spans, kind)
}
