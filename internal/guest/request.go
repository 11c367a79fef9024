package guest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/render"
)

// A Part is one drawn segment of the user's line.
type Part struct {
	render.Segment
	// Name is the segment's name in the config, or "topic".
	Name string
	// Index is a topic's place in the frame's items, and -1 for any other part.
	Index int
	Level core.Level
	// Ticking is set if its text changes more often than once a minute by itself.
	// An answer is then reused until the formatter's next tick.
	Ticking bool
}

// Request returns the JSON that the guest would read on stdin for a frame.
func (f Formatter) Request(frame render.Frame) ([]byte, error) { return f.request(frame, false) }

// request leaves out the text of ticking segments if it is to be steady.
//
// Every render needs it to find the kept answer, so it is written without
// encoding/json's reflection, whose first use costs more than all the rest.
func (f Formatter) request(frame render.Frame, steady bool) ([]byte, error) {
	tick := int64(max(cmp.Or(f.Tick, time.Minute), time.Second) / time.Second)
	now := frame.Now.Unix() / tick * tick
	_, offset := frame.Now.Zone()
	options, optionsErr := object(f.Options)
	host, hostErr := object(frame.Host)
	if err := errors.Join(optionsErr, hostErr); err != nil {
		return nil, fmt.Errorf("the formatter's options or host fields cannot be written as JSON: %w", err)
	}
	out := fmt.Appendf(
		make([]byte, 0, 4096),
		`{"abi":1,"now":%d,"utc_offset":%d,"columns":%d,"separator":%s,"max_rows":%d,"options":%s,"host":%s,`,
		now,
		offset,
		frame.Columns,
		quote(frame.Separator),
		frame.MaxRows,
		options,
		host,
	)
	if f.Script != "" {
		source, err := f.source()
		if err != nil {
			return nil, fmt.Errorf("cannot read the formatter's script: %w", err)
		}
		out = fmt.Appendf(out, `"script":{"name":%s,"source":%s},"ellipsis":%s,"ambiguous_wide":%t,`,
			quote(filepath.Base(f.Script)), quote(source), quote(frame.Ellipsis), frame.AmbiguousWide)
	}
	if f.Line != nil {
		out = append(appendList(append(out, `"line":`...), f.Line, func(out []byte, row []Part) []byte {
			return appendList(out, row, func(out []byte, p Part) []byte {
				if p.Ticking && steady {
					return append(out, quote(p.Name+f.Window)...)
				}
				return appendPart(out, p)
			})
		}), ',')
	}
	out = appendList(append(out, `"topics":`...), frame.Items, func(out []byte, t render.Item) []byte { return appendTopic(out, t, now) })
	return append(out, '}'), nil
}

func (f Formatter) source() (string, error) {
	if f.Source != "" {
		return f.Source, nil
	}
	source, err := files.ReadText(f.Script, maxScriptBytes)
	return string(source), err
}

func appendTopic(out []byte, t render.Item, now int64) []byte {
	out = fmt.Appendf(out, `{"topic":%s,"value":%s,"text":%s,"width":%d,"size":%d,"level":%s,"scope":%s,"age":%d,"stale":%t,"pinned":%t`,
		quote(t.Topic), quote(t.Value), quote(t.Text), t.Width, t.Size, quote(string(t.Level)), quote(string(t.Scope)),
		max(now-t.Updated.Unix(), 0), t.Stale, t.Pinned)
	out = appendGiven(out, "label", t.Label, "note", t.Note, "url", t.URL, "channel", t.Channel, "publisher", t.From)
	if !t.Until.IsZero() {
		out = fmt.Appendf(out, `,"until":%d`, t.Until.Unix())
	}
	if t.Expect > 0 {
		out = fmt.Appendf(out, `,"expect":%g`, time.Duration(t.Expect).Seconds())
	}
	if t.Overdue {
		out = append(out, `,"overdue":true`...)
	}
	return append(out, '}')
}

func appendPart(out []byte, p Part) []byte {
	var text strings.Builder
	for _, span := range p.Spans {
		text.WriteString(span.Text)
	}
	return fmt.Appendf(out, `{"name":%s,"index":%d,"text":%s,"level":%s,"priority":%g,"minor":%t,"spans":%s,"short":%s}`,
		quote(p.Name), p.Index, quote(text.String()), quote(string(cmp.Or(p.Level, core.Info))), p.Priority, p.Minor,
		appendList(nil, p.Spans, appendSpan), appendList(nil, p.Short, appendSpan))
}

func appendSpan(out []byte, s render.Span) []byte {
	out = fmt.Appendf(out, `{"text":%s,"dim":%t,"fill":%t`, quote(s.Text), s.Dim, s.Fill)
	return append(appendGiven(out, "fg", s.FG, "url", s.URL), '}')
}

// appendGiven adds the members, given as name and text in turn, whose text is not empty.
func appendGiven(out []byte, members ...string) []byte {
	for member := range slices.Chunk(members, 2) {
		if member[1] != "" {
			out = fmt.Appendf(out, `,"%s":%s`, member[0], quote(member[1]))
		}
	}
	return out
}

func appendList[T any](out []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	out = append(out, '[')
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendItem(out, item)
	}
	return append(out, ']')
}

func quote(s string) []byte { return gjson.AppendJSONString(make([]byte, 0, len(s)+len(s)/8+2), s) }

func object(members map[string]any) ([]byte, error) {
	if len(members) == 0 {
		return []byte("{}"), nil
	}
	return json.Marshal(members)
}
