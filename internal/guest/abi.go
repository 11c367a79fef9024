package guest

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/paint"
	"github.com/topicline/topicline/render"
)

// A request is what a guest reads. docs/abi.md describes its fields, none of which may go or change.
type request struct {
	ABI           int              `json:"abi"`
	Now           int64            `json:"now"`
	UTCOffset     int              `json:"utc_offset"`
	Columns       int              `json:"columns"`
	Separator     string           `json:"separator"`
	MaxRows       int              `json:"max_rows"`
	Options       json.RawMessage  `json:"options"`
	Host          json.RawMessage  `json:"host"`
	Ellipsis      string           `json:"ellipsis"`
	AmbiguousWide bool             `json:"ambiguous_wide"`
	Grow          bool             `json:"grow"`
	Script        script           `json:"script,omitzero"`
	Line          [][]part         `json:"line,omitempty"`
	Colors        map[string]style `json:"colors"`
	Blocks        map[string]style `json:"blocks"`
	Rows          []row            `json:"rows"`
	Topics        []topic          `json:"topics"`
	Windows       []window         `json:"windows"`
}

type script struct {
	Name   string `json:"name"`
	Source string `json:"source"`
}

// each converts the items of a list. It never returns nil, which JSON would write as null.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

type topic struct {
	Topic     string     `json:"topic"`
	Value     string     `json:"value"`
	Text      string     `json:"text"`
	Width     int        `json:"width"`
	Size      int        `json:"size"`
	Level     core.Level `json:"level"`
	Scope     core.Scope `json:"scope"`
	Age       int64      `json:"age"`
	Stale     bool       `json:"stale"`
	Pinned    bool       `json:"pinned"`
	Label     string     `json:"label,omitempty"`
	Note      string     `json:"note,omitempty"`
	URL       string     `json:"url,omitempty"`
	Channel   string     `json:"channel,omitempty"`
	Publisher string     `json:"publisher,omitempty"`
	Until     int64      `json:"until,omitempty"`
	Expect    float64    `json:"expect,omitempty"`
	Overdue   bool       `json:"overdue,omitempty"`
}

func newTopic(item render.Item, now int64) topic {
	t := topic{
		Topic: item.Topic, Value: item.Value, Text: item.Text, Width: item.Width, Size: item.Size, Level: item.Level, Scope: item.Scope,
		Age: max(now-item.Updated.Unix(), 0), Stale: item.Stale, Pinned: item.Pinned, Label: item.Label, Note: item.Note, URL: item.URL,
		Channel: item.Channel, Publisher: item.From, Expect: time.Duration(item.Expect).Seconds(), Overdue: item.Overdue,
	}
	if !item.Until.IsZero() {
		t.Until = item.Until.Unix()
	}
	return t
}

type window struct {
	Name   string     `json:"name"`
	Label  string     `json:"label"`
	Title  string     `json:"title"`
	State  string     `json:"state"`
	Reason string     `json:"reason"`
	Sign   string     `json:"sign"`
	Level  core.Level `json:"level"`
	Said   string     `json:"said"`
	Age    int64      `json:"age"`
	Seen   bool       `json:"seen"`
	Own    bool       `json:"own"`
}

func newWindow(w render.Window, now int64) window {
	return window{
		Name: w.Name, Label: w.Label, Title: w.Title, State: w.State, Reason: w.Reason, Sign: w.Sign, Level: cmp.Or(w.Level, core.Info),
		Said: w.Said, Age: max(now-w.Since.Unix(), 0), Seen: w.Seen, Own: w.Own,
	}
}

type row struct {
	Separator    []span     `json:"separator"`
	Divider      []span     `json:"divider"`
	End          []span     `json:"end"`
	Omitted      int        `json:"omitted"`
	OmittedLevel core.Level `json:"omitted_level,omitempty"`
	Segments     []part     `json:"segments"`
}

func newRow(r render.Row) row {
	return row{
		Separator: each(r.Separator, newSpan), Divider: each(r.Divider, newSpan), End: each(r.End, newSpan),
		Omitted: r.Omitted, OmittedLevel: r.OmittedLevel, Segments: newParts(r.Segments),
	}
}

type part struct {
	Name     string     `json:"name"`
	Index    int        `json:"index"`
	Text     string     `json:"text"`
	Level    core.Level `json:"level"`
	Priority float64    `json:"priority"`
	Minor    bool       `json:"minor"`
	Spans    []span     `json:"spans"`
	Short    []span     `json:"short"`
	Cut      string     `json:"cut,omitempty"`
	Whole    string     `json:"whole,omitempty"`
	More     string     `json:"more,omitempty"`
}

func newParts(segments []render.Segment) []part { return each(segments, newPart) }

func newPart(s render.Segment) part {
	p := part{
		Name: s.Name, Index: -1, Level: cmp.Or(s.Level, core.Info), Priority: s.Priority, Minor: s.Minor,
		Spans: each(s.Spans, newSpan), Short: each(s.Short, newSpan), Cut: s.Cut, Whole: s.Whole, More: s.More,
	}
	if s.Name == "topic" {
		p.Index = s.Index
	}
	for _, span := range s.Spans {
		p.Text += span.Text
	}
	return p
}

type span struct {
	Text string `json:"text"`
	Dim  bool   `json:"dim"`
	Fill bool   `json:"fill"`
	Bold bool   `json:"bold,omitempty"`
	FG   string `json:"fg,omitempty"`
	BG   string `json:"bg,omitempty"`
	URL  string `json:"url,omitempty"`
}

func newSpan(s render.Span) span {
	return span{Text: s.Text, Dim: s.Dim, Fill: s.Fill, Bold: s.Bold, FG: s.FG, BG: s.BG, URL: s.URL}
}

type style struct {
	Bold bool   `json:"bold"`
	FG   string `json:"fg,omitempty"`
	BG   string `json:"bg,omitempty"`
}

// newStyles gives the theme and [colors] as a span's style for each key.
func newStyles(colors map[string]string, convert func(paint.Paint) paint.Paint) map[string]style {
	styles := make(map[string]style, len(colors))
	for key, text := range colors {
		p := convert(paint.Of(text))
		styles[key] = style{Bold: p.Bold, FG: strings.TrimSuffix(p.FG, "default"), BG: strings.TrimSuffix(p.BG, "default")}
	}
	return styles
}
